#include "game/one_night/night.h"

#include "game/one_night/replay.h"
#include "game/one_night/simulator.h"
#include "support/support.h"

namespace miva {
namespace {

using enum Card;

TEST(Night, RunsInTheRulebooksOrder) {
  // The Seer looks at the Werewolf before the Robber takes it, and the Troublemaker then passes it to the Insomniac.
  const Night night =
      play_night({kRobber, kWerewolf, kSeer, kTroublemaker, kInsomniac, kDrunk, kVillager, kTanner, kHunter},
                 {{1}, {6}, {1}, {0, 4}, {}, {7}});
  EXPECT_THAT(night.held,
              ElementsAre(kInsomniac, kRobber, kSeer, kTroublemaker, kWerewolf, kTanner, kVillager, kDrunk, kHunter));
  EXPECT_EQ(night.knows[0].holds, kWerewolf);
  EXPECT_THAT(night.knows[1].seen, ElementsAre(SeenCard{6, kVillager}));
  EXPECT_THAT(night.knows[2].seen, ElementsAre(SeenCard{1, kWerewolf}));
  EXPECT_THAT(night.knows[3].seen, IsEmpty());
  EXPECT_EQ(night.knows[4].holds, kWerewolf);
  EXPECT_EQ(night.knows[5].holds, std::nullopt);
}

TEST(Night, TeamsSeeEachOtherAndTheWolvesDoNotSeeTheMinion) {
  const Night night = play_night({kWerewolf, kDoppelganger, kMinion, kMason, kMason, kSeer, kRobber, kUnknown, kTanner},
                                 {{6}, {.copied = 0}, {}, {}, {}, {6, 8}});
  EXPECT_THAT(night.knows[0].partners, ElementsAre(1));
  EXPECT_THAT(night.knows[0].seen, IsEmpty()) << "only a lone wolf looks at the centre";
  EXPECT_THAT(night.knows[2].partners, ElementsAre(0, 1));
  EXPECT_THAT(night.knows[3].partners, ElementsAre(4));
  EXPECT_THAT(night.knows[5].seen, ElementsAre(SeenCard{6, kRobber}, SeenCard{8, kTanner}));
}

TEST(Night, TheDoppelgangerActsFirstAndOnlyOnce) {
  const Night night = play_night({kDoppelganger, kRobber, kTanner, kSeer}, {{.first = 2, .copied = 1}, {0}, {}, {2}});
  EXPECT_THAT(night.held, ElementsAre(kRobber, kTanner, kDoppelganger, kSeer));
  EXPECT_THAT(night.knows[3].seen, ElementsAre(SeenCard{2, kDoppelganger}));
}

TEST(Night, TheRevealerShowsEveryoneAVillageCardOnly) {
  const auto seen_by_last = [](int target) {
    return play_night({kRevealer, kTanner, kHunter, kVillager}, {{target}, {}, {}, {}}).knows[3].seen;
  };
  EXPECT_THAT(seen_by_last(1), IsEmpty());
  EXPECT_THAT(seen_by_last(2), ElementsAre(SeenCard{2, kHunter}));
}

TEST(Replay, InfersTheActionsFromTheCards) {
  const Secrets secrets{{"Robber", "Werewolf", "Troublemaker", "Insomniac", "Drunk"},
                        {"Insomniac", "Robber", "Troublemaker", "Werewolf", "Center card"}};
  const auto knows = infer_knowledge(secrets);
  // Robbing the wolf and robbing the Insomniac both fit, so the Robber's card is not sure, and the Insomniac's is.
  EXPECT_EQ(knows[0].holds, std::nullopt);
  EXPECT_EQ(knows[3].holds, kWerewolf);
  EXPECT_EQ(infer_knowledge({{"Robber", "Werewolf", "Witch"}, {"Werewolf", "Robber", "Witch"}})[0].holds, kWerewolf);
}

TEST(Replay, EverySimulatedGameReplays) {
  for (const Game& game : simulate_games({.games = 50})) EXPECT_THAT(check_night(game), IsEmpty()) << game.id;
}

TEST(Replay, ReportsRecordsThatDoNot) {
  Game game{.table = {.roster = {{"Ana", "Bram", "Cleo"}}},
            .secrets = {{"Robber", "Seer", "Tanner"}, {"Robber", "Tanner", "Seer"}}};
  EXPECT_THAT(check_night(game), ElementsAre(HasSubstr("no night leads from startRoles to endRoles")));
  game.secrets.held = {"Seer", "Robber", "Tanner"};
  game.secrets.targets["robber"] = {"Cleo"};
  EXPECT_THAT(check_night(game), ElementsAre(HasSubstr("nightActions do not lead to endRoles")));
  game.secrets.targets["robber"] = {"Bram"};
  EXPECT_THAT(check_night(game), IsEmpty());
  game.secrets.held.pop_back();
  EXPECT_THAT(check_night(game), ElementsAre(HasSubstr("cannot be replayed")));
}

TEST_F(RealData, CheckFindsTheDoppelgangersUnrecordedSwaps) {
  EXPECT_THAT(succeed({"data", "check", data() / "mida/ego4d"}),
              ::testing::ContainsRegex("_Game3, [-0-9a-f]+_Game9: nightActions replay only with a swap"));
}

}  // namespace
}  // namespace miva
