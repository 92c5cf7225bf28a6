#include "base/csv.h"
#include "base/text.h"
#include "support/chat.h"

namespace miva {
namespace {

TEST(Tagging, AsksWithoutCardsOrLaterLinesAndWritesAFileThatALedgerTakes) {
  const Scratch scratch;
  const Server server([](const Asked& asked) {
    const std::string text = user_text(asked);
    if (text.ends_with(R"(Crystal ball.")")) return completion(R"({"claims": ["dealt Seer", "saw centre Robber"]})");
    return completion(text.ends_with(R"(Hm.")") ? R"({"claims": ["dealt Pope"]})" : R"({"claims": []})");
  });
  const std::string game = scratch.write("night.csv",
                                         "Speaker,Line,Role,Explanation\nAna,Hello.,Minion,secret\nBo,Crystal "
                                         "ball.,Tanner,secret\nAna,Hm.,Minion,secret\n");
  const std::string claims = scratch / "claims.jsonl";
  EXPECT_THAT(succeed({"claims", game, "--model", "m", "--endpoint", server.url(), "--cache", scratch / "cache",
                       "--out", claims}),
              HasSubstr("2 of 3 lines were answered"));
  ASSERT_EQ(server.requests().size(), 3);
  for (const Asked& asked : server.requests()) {
    const std::string text = user_text(asked);
    EXPECT_THAT(text, Not(::testing::AnyOf(HasSubstr("Minion"), HasSubstr("Tanner"), HasSubstr("secret"))));
    EXPECT_EQ(text.find("Hm.") != std::string::npos, text.ends_with(R"(Hm.")"));
  }
  EXPECT_EQ(Json::parse(read_text(claims))["claims"],
            Json::parse(R"({"2": ["dealt Seer", "saw centre Robber"], "3": null})"));

  EXPECT_THAT(complaint({"claims", scratch.write("day.csv", "Speaker,Line\nAna,Hi\n"), "--model", "m", "--endpoint",
                         server.url(), "--out", claims}),
              HasSubstr("claims of other games"));

  succeed({"predict", stored_run(), game, "--claims", claims, "--out", scratch / "p.csv"});
  const Csv csv = Csv::read(scratch / "p.csv", {"pred_reasoning"});
  EXPECT_THAT(std::string(csv.rows().at(1)[csv.column("pred_reasoning")]),
              HasSubstr("claims Seer; claims to have seen Robber in the centre"));
}

TEST(Tagging, AModelThatWasTrainedOnAFileOfClaimsNeedsOne) {
  const Scratch scratch;
  succeed({"simulate", "--games", "12", "--with-claims", "--out", scratch / "games"});
  const std::string claims = scratch / "games/claims/claims.jsonl";
  const Words training = tiny_training(scratch / "run", {"claims.source=auto"}) +
                         Words{"--data", scratch / "games", "--claims", claims, "--resume"};
  EXPECT_THAT(must_run(training).err, HasSubstr("takes its claims from the file"));
  EXPECT_EQ(
      Json::parse(succeed({"eval", scratch / "run", "--json"}))["findings"][0]["metrics"]["claims"]["own_role_f1"],
      100);
  EXPECT_THAT(complaint({"predict", scratch / "run", scratch / "games", "--out", scratch / "p.csv"}),
              HasSubstr("add --claims FILE"));
  EXPECT_THAT(complaint({"predict", scratch / "run", "--stream"}), HasSubstr("cannot follow a live game"));
  write_file(claims, replace_all(read_text(claims), "dealt Seer", "dealt Drunk"));
  EXPECT_THAT(run(training).err, HasSubstr("other claims"));
}

}  // namespace
}  // namespace miva
