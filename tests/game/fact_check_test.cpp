#include "game/one_night/fact_check.h"

#include "support/support.h"

namespace miva {
namespace {

// Bo robbed Dev, the Werewolf. Then Flo swapped Ana and Eli. Ana, the Seer, had looked at Cleo.
std::optional<bool> last_finding(const std::vector<std::string>& lines) {
  const Game game{.table = table_of(lines, {"Ana", "Bo", "Cleo", "Dev", "Eli", "Flo"}),
                  .secrets = {.dealt = {"Seer", "Robber", "Villager", "Werewolf", "Tanner", "Troublemaker"},
                              .held = {"Tanner", "Werewolf", "Villager", "Robber", "Seer", "Troublemaker"},
                              .targets = {{"Seer", {"Cleo"}}}}};
  return check_claims(game).back();
}

TEST(FactCheck, HoldsWhomAClaimNamesAgainstWhomTheSpeakerChose) {
  EXPECT_EQ(last_finding({"Flo: I switched Eli and Ana."}), true);
  EXPECT_EQ(last_finding({"Flo: I switched Ana and Cleo."}), false);
  EXPECT_EQ(last_finding({"Bo: I robbed Dev."}), true);
  EXPECT_EQ(last_finding({"Bo: I robbed Cleo."}), false);
  EXPECT_EQ(last_finding({"Cleo: Well?", "Bo: I robbed you."}), true) << "he may be looking at Dev";
  EXPECT_EQ(last_finding({"Ana: I looked at Cleo."}), true);
  EXPECT_EQ(last_finding({"Ana: I looked at Dev."}), false);
  EXPECT_EQ(last_finding({"Ana: I saw Cleo had the Werewolf."}), false);
  EXPECT_EQ(last_finding({"Eli: I was the Seer.", "Eli: I looked at Dev."}), false);
}

TEST(FactCheck, ChecksRetractionsAndBackingWhereTheSpeakerCouldKnow) {
  EXPECT_EQ(last_finding({"Eli: I was the Seer.", "Eli: I lied."}), true);
  EXPECT_EQ(last_finding({"Ana: I was the Seer.", "Ana: I lied."}), std::nullopt);
  EXPECT_EQ(last_finding({"Cleo: I was a Villager.", "Ana: Cleo is telling the truth."}), true);
  EXPECT_EQ(last_finding({"Cleo: I was the Hunter.", "Ana: Cleo is telling the truth."}), false);
  EXPECT_EQ(last_finding({"Cleo: I was a Villager.", "Flo: Cleo is telling the truth."}), std::nullopt);
}

TEST(FactCheck, ChecksDenialsAndLooksAtTheCentre) {
  EXPECT_EQ(last_finding({"Dev: I am not a Werewolf."}), false);
  EXPECT_EQ(last_finding({"Cleo: I am not a Werewolf."}), true);
  EXPECT_EQ(last_finding({"Bo: I am not a Werewolf."}), std::nullopt)
      << "he was not dealt one, and knows that he has one";
  EXPECT_EQ(last_finding({"Flo: I didn't switch anyone."}), false);
  EXPECT_EQ(last_finding({"Ana: I saw the Mason in the middle."}), false);
}

}  // namespace
}  // namespace miva
