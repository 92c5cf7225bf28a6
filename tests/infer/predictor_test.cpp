#include "infer/predictor.h"

#include <numeric>
#include <valarray>

#include "base/csv.h"
#include "base/text.h"
#include "models/inputs/passages.h"
#include "models/model.h"
#include "models/runtime.h"
#include "support/process.h"
#include "support/support.h"
#include "support/tiny.h"
#include "train/new_model.h"

namespace miva {
namespace {

// Longer than the lines that a predictor takes at once.
Table long_table(int cue_width = 0) {
  const auto games = simulate_games({.games = 4, .seed = 7, .cue_width = cue_width});
  Table table = games[0].table;
  for (const Game& game : games)
    table.lines.insert(table.lines.end(), game.table.lines.begin(), game.table.lines.end());
  return table;
}

TEST(Predictor, ALiveGameGivesWhatTheWholeGameGives) {
  for (const std::string module :
       {"fusion.name=gates", "fusion.name=concatenation", "fusion.name=attention", "history.name=none",
        "claims.source=tagger", "model.linear=true", "model.context_lines=12"}) {
    const Predictor predictor = random_predictor({"data.simulation.cue_width=4", module});
    const Table table = long_table(4);
    LiveGame live(predictor, table.roster);
    std::vector<Verdict> verdicts;
    verdicts.reserve(table.lines.size());
    for (const Line& line : table.lines) verdicts.push_back(live.add({&line, 1}).at(0));
    EXPECT_LT(largest_difference(verdicts, predictor.predict(table)), 1e-5) << module;
  }
}

TEST(Predictor, PassagesOfOneBatchDoNotSeeEachOther) {
  const auto games = simulate_games({.games = 10});
  const auto model = new_model(tiny_config(), benchmark_schema(), games).model;
  const auto first = game_lines(games[0], *model);
  const auto second = game_lines(games[1], *model);
  const std::vector<Passage> batch = {{.game = &first, .begin = 5, .end = 20}, {.game = &second, .end = 30}};
  const at::Tensor together = model->network->forward(make_inputs(batch, *model)).veracity.exp();
  const auto alone = Predictor(model).predict(games[1].table);
  for (int i = 0; i < 30; ++i) EXPECT_NEAR(together[15 + i][kLie].item<double>(), alone[i].veracity[kLie], 1e-5);
}

TEST(Predictor, UsesHistoryAndClockUnlessItReadsTheLineAlone) {
  const Table table = long_table();
  Table reworded = table;
  reworded.lines[10].text = "What a strange table this is.";
  Table untimed = table;
  for (Line& line : untimed.lines) line.seconds.reset();
  const auto moves = [&](const Predictor& predictor, const Table& other) {
    return largest_difference({predictor.predict(table)[13]}, {predictor.predict(other)[13]}) > 1e-5;
  };
  EXPECT_TRUE(moves(random_predictor({"model.state=false"}), reworded));
  EXPECT_TRUE(moves(random_predictor(), untimed));
  const Predictor alone = random_predictor({"model.state=false", "model.history_layers=0", "model.context_tokens=0"});
  EXPECT_FALSE(moves(alone, reworded));
  EXPECT_FALSE(moves(alone, untimed));
}

TEST(Predictor, AMissingFaceIsNotAFaceOfZeros) {
  const Predictor predictor = random_predictor({"data.simulation.cue_width=4"});
  Table table = table_of({"Ana: I was the Seer."});
  const auto without = predictor.predict(table);
  table.lines[0].set_modality(kFace, std::vector<float>(4));
  EXPECT_GT(largest_difference(without, predictor.predict(table)), 1e-4);
}

TEST(Predictor, RefusesAModalityThatItHasNeverSeen) {
  EXPECT_THAT(refusal([] { random_predictor().predict(long_table(4)); }), HasSubstr("trained without body features"));
  EXPECT_THAT(refusal([] { random_predictor({"data.simulation.cue_width=3"}).predict(long_table(4)); }),
              HasSubstr("trained on 3 body features and is given 4"));
}

TEST(Predictor, TakesEmptyAndHugeLinesAndACrowd) {
  std::vector<std::string> lines = {"Ana: ", "Ana: " + std::string(100000, 'x')};
  for (int i = 0; i < 40; ++i) lines.push_back("Guest " + std::to_string(i) + ": Hello, Ana and Guest 13.");
  const auto verdicts = random_predictor().predict(table_of(lines));
  ASSERT_EQ(verdicts.size(), lines.size());
  for (const Verdict& verdict : verdicts)
    EXPECT_NEAR(verdict.veracity[0] + verdict.veracity[1] + verdict.veracity[2], 1, 1e-5);
}

TEST(Predictor, ReadsAllOfALongLineInPartsThatDoNotSeeEachOther) {
  const Predictor predictor = random_predictor({"model.line_tokens=8", "model.state=false"});
  const Model& model = predictor.model();
  const auto vector_of = [&](const std::vector<int>& tokens, bool one_row, bool portable) {
    const GameLines lines{.tokens = {{.ids = tokens}}};
    const Passage passage{.game = &lines, .end = 1};
    at::Tensor no_memory;
    return model.network
        ->read(make_text_inputs({&passage, 1}, model, one_row), no_memory,
               {.kernels = portable ? kPortable : Kernels()})
        .vectors;
  };
  std::vector<int> tokens(80);
  std::iota(tokens.begin(), tokens.end(), 10);
  at::Tensor mean = vector_of({tokens.begin(), tokens.begin() + 8}, false, true).div(10);
  for (auto part = tokens.begin() + 8; part != tokens.end(); part += 8)
    mean = mean.add(vector_of({part, part + 8}, false, true).div(10));
  for (const auto& [one_row, portable] : {std::pair{false, true}, {false, false}, {true, false}})
    EXPECT_LT(vector_of(tokens, one_row, portable).sub(mean).abs().max().item<double>(), 1e-5);
}

TEST(Predictor, TakesAnInfiniteFeatureAsNotMeasured) {
  const Predictor predictor = random_predictor({"data.simulation.cue_width=2"});
  const auto with = [&](float value) {
    Table table = table_of({"Ana: I was the Seer."});
    table.lines[0].set_modality(kFace, std::vector<float>{1, value});
    return predictor.predict(table);
  };
  EXPECT_EQ(largest_difference(with(-INFINITY), with(NAN)), 0);
}

TEST(Predictor, GivesTheSameVerdictsAndTheFirstErrorWhenThreadsTakeWholeGames) {
  const Predictor predictor = random_predictor(with_tagger({"model.track=oracle"}));
  std::vector<Game> games = simulate_games({.games = 9, .seed = 7});
  const std::vector<Verdict> in_turn = predictor.predict(games);
  const Threads two(2);
  EXPECT_LT(largest_difference(predictor.predict(games), in_turn), 1e-5);
  EXPECT_EQ(runtime_threads(), 2);
  for (const size_t game : {3, 4}) games[game].secrets = {};
  EXPECT_THAT(refusal([&] { predictor.predict(games); }), HasSubstr(games[3].id));
}

// The second limit stands in for a CPU without VNNI, whose sums of 8-bit products overflow.
TEST(Predictor, InInt8IsNearFloat32OnOldAndNewCpus) {
  const Scratch scratch;
  succeed({"simulate", "--games", "8", "--seed", "9", "--out", scratch / "games"});
  must_run(tiny_training(scratch / "run"));
  const auto lies = [&](const char* precision) {
    succeed({"predict", scratch / "run", scratch / "games", "--out", scratch / "p.csv", "--device", "cpu",
             "--precision", precision});
    const Csv csv = Csv::read(scratch / "p.csv", {"p_false"});
    std::valarray<double> values(csv.rows().size());
    for (size_t at = 0; const Csv::Row& row : csv.rows())
      values[at++] = parse_number(row[csv.column("p_false")]).value_or(-1);
    return values;
  };
  const std::valarray<double> exact = lies("float32");
  for (const char* instructions : {"ALL", "AVX2"}) {
    const Setting limit("ONEDNN_MAX_CPU_ISA", instructions);
    const std::valarray<double> errors = std::abs(lies("int8") - exact);
    EXPECT_THAT(errors.sum() / static_cast<double>(errors.size()), AllOf(::testing::Gt(1e-6), ::testing::Lt(0.003)))
        << instructions;
  }
  save_model(random_predictor({"model.linear=true"}).model(), scratch / "linear");
  EXPECT_THAT(complaint({"predict", scratch / "linear", "--stream", "--device", "cpu", "--precision", "int8"}),
              HasSubstr("has no effect"));
}

}  // namespace
}  // namespace miva
