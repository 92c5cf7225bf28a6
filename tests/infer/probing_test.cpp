#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <miva/miva.h>

#include "infer/stream.h"
#include "models/formats/safetensors.h"
#include "models/model.h"
#include "support/process.h"
#include "support/tiny.h"

namespace miva {
namespace {

// The strategies' head is a norm and a linear layer on the history vector, so each row must give its own prediction.
TEST(Vectors, AreWhatTheHeadsReadInTheOrderOfThePredictions) {
  const Scratch scratch;
  const Predictor predictor = random_predictor();
  save_model(predictor.model(), scratch / "model");
  const fs::path games = scratch.write(
      "games.csv",
      "game,Speaker,Line\na,Ana,I was the Seer.\nb,Bo,Who are you?\na,Cy,No you were not.\nb,Di,I robbed Bo.\n");
  succeed({"predict", scratch / "model", games, "--vectors", scratch / "v.safetensors"});
  const NamedTensors vectors = read_safetensors(scratch / "v.safetensors");
  const NamedTensors weights = read_safetensors(scratch / "model/weights.safetensors");
  const at::Tensor& history = vectors.at("history");
  const at::Tensor normal =
      at::layer_norm(history, {history.size(1)}, weights.at("heads.norm.weight"), weights.at("heads.norm.bias"));
  const at::Tensor strategies =
      at::linear(normal, weights.at("heads.strategies.weight"), weights.at("heads.strategies.bias")).sigmoid();
  const auto a = predictor.predict(table_of({"Ana: I was the Seer.", "Cy: No you were not."}));
  const auto b = predictor.predict(table_of({"Bo: Who are you?", "Di: I robbed Bo."}));
  for (int64_t row = 0; const Verdict& verdict : {a[0], b[0], a[1], b[1]})
    EXPECT_NEAR(strategies[row++][0].item<double>(), verdict.strategies[0], 1e-5);
  EXPECT_THAT(vectors.at("line").sizes(), ElementsAre(4, predictor.spec().encoder.width));
  EXPECT_FALSE(vectors.at("fused").allclose(history));
}

TEST(Stream, JudgesALineWithoutAddingItAndEchoesIds) {
  const Predictor predictor = random_predictor(with_tagger());
  Stream tried(predictor, {});
  Stream plain(predictor, {});
  const auto say = [](Stream& stream, const Json& record) {
    Json answer = stream.answer(record.dump());
    answer.erase("record");
    return answer;
  };
  for (const Line& line : table_of({"Ana: I was the Seer.", "Bo: I robbed Ana.", "Ana: No."}).lines) {
    const Json record = {{"speaker", line.speaker}, {"line", line.text}, {"id", {1, "a"}}};
    Json trial = record;
    trial["add"] = false;
    say(tried, {{"speaker", "Cy"}, {"line", "I was the Seer, and Bo is a Werewolf."}, {"add", false}});
    const Json expected = say(plain, record);
    EXPECT_EQ(expected["id"], record["id"]);
    EXPECT_EQ(say(tried, trial), expected);
    EXPECT_EQ(say(tried, record), expected);
  }
  EXPECT_EQ(say(tried, {{"id", 7}, {"line", "Nobody says this."}})["id"], 7);
  EXPECT_TRUE(say(tried, {{"players", {"Ana"}}, {"add", false}}).contains("error"));
}

TEST(LibraryGame, JudgesALineWithoutAddingIt) {
  const api::Model model(stored_run());
  api::Game game(model, {"Ana", "Bo"});
  const api::Verdict first = game.judge({"Ana", "I was the Seer."});
  game.judge({"Bo", "I was the Seer."});
  EXPECT_EQ(game.add({"Ana", "I was the Seer."}).probabilities, first.probabilities);
  EXPECT_NE(game.add({"Ana", "I was the Seer."}).probabilities, first.probabilities);
}

}  // namespace
}  // namespace miva
