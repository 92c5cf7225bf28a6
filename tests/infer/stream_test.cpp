#include "infer/stream.h"

#include <future>

#include "base/text.h"
#include "miva/miva.h"
#include "support/process.h"
#include "support/tiny.h"

namespace miva {
namespace {

std::vector<double> lie_probabilities(const Predictor& predictor, const Game& game) {
  std::vector<double> probabilities;
  for (const Verdict& verdict : predictor.predict(game))
    probabilities.push_back(calibrated(verdict, predictor.spec().thresholds.calibration)[kLie]);
  return probabilities;
}

TEST(Stream, FollowsInterleavedGamesLikeTheBatchRunWhateverBadLinesCome) {
  const Predictor predictor = random_predictor({"data.simulation.cue_width=2"});
  const auto games = simulate_games({.games = 2, .seed = 5, .cue_width = 2});
  const std::vector<std::string> bad = {"not json",
                                        "[1]",
                                        R"({"game": 0, "line": "Who?"})",
                                        R"({"game": 0, "speaker": "X", "line": "Hi", "timestamp": "noon"})",
                                        R"({"game": 0, "speaker": "X", "line": "Hi", "face": [1]})",
                                        R"({"game": 1, "speaker": "X", "line": {}})",
                                        R"({"game": 1, "players": ["A"], "deck": ["Pope"]})",
                                        R"({"game": 1, "players": 3})",
                                        R"({"speaker": "X"})",
                                        Json{{"game", 0}, {"speaker", "X"}, {"line", std::string(30000, 'x')}}.dump(),
                                        std::string(5000, '[')};
  Stream stream(predictor, {});
  for (size_t game = 0; game < 2; ++game)
    stream.answer(Json{{"game", game}, {"players", games[game].table.roster.players}}.dump());
  const std::array expected = {lie_probabilities(predictor, games[0]), lie_probabilities(predictor, games[1])};
  for (size_t i = 0; i < std::min(expected[0].size(), expected[1].size()); ++i) {
    EXPECT_TRUE(stream.answer(bad[i % bad.size()]).contains("error")) << quote(bad[i % bad.size()]);
    for (size_t game = 0; game < 2; ++game) {
      const Line& line = games[game].table.lines[i];
      const Json record = {{"game", game},
                           {"Speaker", line.speaker},
                           {"Line", line.text},
                           {"Timestamp", line.timestamp},
                           {"face", line.modality(kFace).read()},
                           {"body", line.modality(kBody).read()}};
      ASSERT_NEAR(stream.answer(record.dump()).at("p_false").get<double>(), expected.at(game)[i], 1e-4) << i;
    }
  }
}

TEST(Stream, RefusesKeysThatItWouldIgnoreAndOpensNoGameForARefusal) {
  Stream stream(random_predictor(), {});
  for (const char* record : {R"({"speaker": "A", "line": "Hi", "timestmap": 4})", R"({"speaker": "A", "text": "Hi"})",
                             R"({"playerNames": ["A"]})", R"({"speaker": "A", "line": "Hi", "deck": []})",
                             R"({"players": ["A"], "speaker": "A"})"}) {
    EXPECT_THAT(stream.answer(record).value("error", ""), HasSubstr("has no key")) << record;
  }
  for (int game = 0; game < 10001; ++game)
    ASSERT_THAT(stream.answer(Json{{"game", game}, {"line", "Who?"}}.dump()).value("error", ""),
                HasSubstr("speaker is missing"));
}

TEST(Stream, AnswersEachLineBeforeTheNextComes) {
  Process miva({MIVA_PROGRAM, "predict", stored_run(), "--stream"});
  const std::string hello = R"({"speaker": "Ana", "line": "I was the Seer."})";
  std::vector<Json> replies;
  for (const std::string& record :
       {"\xef\xbb\xbf" + hello, std::string("{oops"), hello, std::string(R"({"end": true})"), hello}) {
    miva.type(record + "\r\n");
    miva.wait_until([&] { return std::cmp_greater(std::ranges::count(miva.out(), '\n'), replies.size()); });
    replies.push_back(Json::parse(split(miva.out(), "\n").at(replies.size())));
  }
  EXPECT_EQ(miva.finish().status, 0);
  EXPECT_THAT(replies[1]["error"].get<std::string>(), HasSubstr("record 2"));
  EXPECT_NE(replies[2]["p_false"], replies[0]["p_false"]);
  EXPECT_EQ(replies[4]["p_false"], replies[0]["p_false"]);
}

TEST(Api, PlaysSeveralGamesAtOnceOnOneModel) {
  const api::Model model(stored_run());
  const auto games = simulate_games({.games = 4, .seed = 5});
  const auto play = [&](const Game& game) {
    api::Game live(model, game.table.roster.players);
    std::vector<double> probabilities;
    for (const Line& line : game.table.lines) {
      EXPECT_THROW(live.add({"", "Who said this?"}), std::invalid_argument);
      probabilities.push_back(live.add({line.speaker, line.text, line.timestamp}).probabilities.at("FALSE"));
    }
    return probabilities;
  };
  std::vector<std::future<std::vector<double>>> played;
  played.reserve(games.size());
  for (const Game& game : games) played.push_back(std::async(std::launch::async, play, game));
  for (size_t i = 0; i < games.size(); ++i) {
    EXPECT_THAT(played[i].get(),
                ::testing::Pointwise(DoubleNear(1e-4), lie_probabilities(Predictor(stored_run()), games[i])));
  }
  EXPECT_THROW(api::Model("no-such-run"), std::invalid_argument);
}

}  // namespace
}  // namespace miva
