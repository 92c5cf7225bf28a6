#include "data/corpora/protocol.h"

#include <atomic>
#include <map>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "data/corpora/fetch.h"
#include "data/corpora/test_games.h"
#include "data/corpus.h"
#include "data/fingerprints.h"
#include "data/leaks.h"
#include "game/one_night/simulator.h"
#include "support/server.h"
#include "support/support.h"

namespace miva {
namespace {

// Games, lines, truths, lies and lines without a label.
std::vector<size_t> census(const std::vector<Game>& games) {
  std::vector<size_t> counts = {games.size(), count_lines(games), 0, 0, 0};
  for (const Game& game : games) {
    for (const Label& label : game.labels) {
      if (label.veracity != kNeutral) ++counts[2 + label.veracity.value_or(2)];
    }
  }
  return counts;
}

TEST(Protocol, SaysHowToGetMissingData) {
  const Scratch scratch;
  EXPECT_THAT(refusal([&] { read_protocol(scratch.path(), true); }), HasSubstr("miva data fetch benchmark"));
}

TEST(Fetch, KeepsNothingOfAWrongAnswer) {
  const Scratch scratch;
  const Server server([](const Asked&) { return Reply{.body = "<html>Please sign in</html>"}; });
  const Setting mirror("MIVA_GITHUB_MIRROR", server.url());
  EXPECT_THAT([&] { fetch_corpus("mida", scratch.path()); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("was not kept")));
  EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST_F(RealData, TheProtocolHasItsDocumentedCounts) {
  const Splits splits = read_protocol(data(), true);
  EXPECT_THAT(census(splits.train), ElementsAre(28 + 73, 3746 + 8729, 313 + 957, 112 + 644, 61 + 100));
  EXPECT_THAT(census(splits.dev), ElementsAre(4 + 14, 684 + 1555, 38 + 171, 21 + 115, 4 + 19));
  EXPECT_THAT(census(splits.tests.at(0).games), ElementsAre(8, 819, 101, 26, 0));
  EXPECT_THAT(census(splits.tests.at(1).games), ElementsAre(12, 1541, 216, 193, 0));
  EXPECT_NO_THROW(refuse_leaks(splits, lineage_after(splits, {})));
  const Splits unshared = read_protocol(data(), false);
  EXPECT_EQ(unshared.train.size(), 101 - 8);
  EXPECT_EQ(unshared.dev.size(), 18 - 1);
}

TEST_F(RealData, ATestGameAmongTheLabelsIsRefused) {
  const Scratch scratch;
  for (const char* part : {"mida", "werewolf-among-us"})
    fs::create_directory_symlink(fs::absolute(data() / part), scratch / part);
  const std::string game(kTestGames.back().id);
  scratch.write(
      "veracity/labels.jsonl",
      R"({"game": ")" + game + R"(", "corpus": "youtube", "split": "dev", "lines": 129, "TRUE": [], "FALSE": []})");
  EXPECT_THAT(refusal([&] { read_protocol(scratch.path(), true); }), HasSubstr("line 1: " + game));
}

TEST_F(RealData, FetchingFromALocalMirrorGivesTheSameProtocol) {
  const Server mirror([](const Asked& asked) {
    const bool hub = asked.path.starts_with("/datasets/bolinlai/Werewolf-Among-Us/resolve/main/");
    const fs::path file = data() / (hub ? "werewolf-among-us" : "mida") /
                          asked.path.substr(asked.path.find(hub ? "/main/" : "/data/") + 6);
    return fs::exists(file) ? Reply{.body = read_bytes(file)} : Reply{.status = 404};
  });
  const Setting github("MIVA_GITHUB_MIRROR", mirror.url());
  const Setting hub("HF_ENDPOINT", mirror.url());
  const Setting online("HF_HUB_OFFLINE", "");
  const Scratch scratch;
  fetch_corpus("benchmark", scratch.path());
  const Splits fetched = read_protocol(scratch.path(), true);
  const Splits original = read_protocol(data(), true);
  EXPECT_EQ(games_fingerprint(fetched.train), games_fingerprint(original.train));
  EXPECT_EQ(games_fingerprint(fetched.tests[1].games), games_fingerprint(original.tests[1].games));

  const size_t requests = mirror.requests().size();
  fetch_corpus("benchmark", scratch.path());
  EXPECT_EQ(mirror.requests().size(), requests);
}

TEST_F(RealData, FetchingVideosAsksForEveryPartAndSkipsWhatIsAbsent) {
  std::atomic<bool> has_videos = false;
  const Server hub([&](const Asked& asked) {
    if (!has_videos || asked.path.ends_with(".json")) return Reply{.status = 404};
    return Reply{.body = "....ftypisom"};
  });
  const Setting endpoint("HF_ENDPOINT", hub.url());
  const Setting online("HF_HUB_OFFLINE", "");
  const Scratch scratch;
  for (const char* part : {"mida/ego4d/splits/train.json", "mida/ego4d/splits/val.json", kYoutubeTrain})
    scratch.write(part, read_bytes(data() / part));
  for (const char* part : {"mida/ego4d/labels", "mida/ego4d/metadata", "mida/youtube"}) {
    fs::create_directory_symlink(fs::absolute(data() / part), scratch / part);
  }
  EXPECT_EQ(run_miva({"data", "fetch", "videos", "--data", scratch.path()}).status, 1);
  has_videos = true;
  fetch_corpus("videos", scratch.path());
  const fs::path folder = scratch / "werewolf-among-us";
  EXPECT_EQ(list_files(folder / "Youtube/videos", ".mp4").size(), 73 + 14 + 12);
  EXPECT_TRUE(fs::exists(folder / "Youtube/videos" / (std::string(kTestGames.back().id) + ".mp4")));
  EXPECT_TRUE(fs::exists(folder / "Ego4D/videos" / (std::string(kTestGames.front().id) + "_2.mp4")));
  const size_t requests = hub.requests().size();
  fetch_corpus("videos", scratch.path());
  EXPECT_EQ(hub.requests().size(), requests + 3);
}

TEST_F(RealData, TheTestGamesAreKnownUnderAnyNameAndByTheirGoldLabels) {
  std::map<std::string, Game> games;
  for (const TestSet& test : read_protocol(data(), false).tests) {
    for (const Game& game : test.games) games[plain_id(game.id)] = game;
  }
  std::string descriptions;
  for (const TestGame& test : kTestGames)
    descriptions += json_text(describe_test_game(games.at(std::string(test.id))), -1);
  ASSERT_EQ(descriptions, read_text(source_file("data/benchmark/test-games.jsonl")));

  for (const auto& [id, whole] : games) {
    Game game = whole;
    EXPECT_EQ(compare_with_benchmark(game), Likeness::kSame);
    std::ranges::reverse(game.labels);
    std::ranges::reverse(game.table.lines);
    EXPECT_EQ(compare_with_benchmark(game), Likeness::kSame);
    game.labels[3].veracity = game.labels[3].veracity == kLie ? kTruth : kLie;
    EXPECT_EQ(compare_with_benchmark(game), Likeness::kOtherLabels);

    game = whole;
    game.id = "friday";
    game.table.lines.resize(game.table.lines.size() / 2);
    for (Line& line : game.table.lines) line = {.speaker = "X", .text = lower(line.text)};
    EXPECT_THAT(refusal([&] { refuse_test_games({game}); }), HasSubstr("friday has the lines of " + id));
    game.table = whole.table;
    std::ranges::reverse(game.table.lines);
    EXPECT_THAT(refusal([&] { refuse_test_games({game}); }), HasSubstr("friday has the lines of " + id));
  }
}

}  // namespace
}  // namespace miva
