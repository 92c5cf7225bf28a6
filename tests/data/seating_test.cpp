#include "data/seating.h"

#include "support/support.h"

namespace miva {
namespace {

// Each line as "seat: text", with <seat> for a name.
std::vector<std::string> masked(const Table& table) {
  Seating seating(table.roster, werewolf_schema());
  std::vector<std::string> lines;
  for (const Line& line : table.lines) {
    const SeatedLine seated = seating.add(line);
    lines.push_back(std::to_string(seated.seat) + ": ");
    for (const Segment& segment : seated.segments)
      lines.back() += segment.seat ? "<" + std::to_string(*segment.seat) + ">" : segment.text;
  }
  return lines;
}

TEST(Seating, NumbersPeopleAsTheyComeUp) {
  EXPECT_THAT(masked(table_of({"Zoë: Is Ana’s card with BRAM?", "Bram: No, Zoë. Banana."}, {"Bram", "Ana", "Zoë"})),
              ElementsAre("0: Is <1>'s card with <2>?", "2: No, <0>. Banana."));
}

TEST(Seating, WithoutARosterKnowsANameFromItsOwnersFirstLine) {
  EXPECT_THAT(masked(table_of({"Ana: Bram?", "Bram: Ana!", "Ana: Bram."})),
              ElementsAre("0: Bram?", "1: <0>!", "0: <1>."));
}

TEST(Seating, TellsNamesFromWords) {
  EXPECT_THAT(
      masked(table_of({"Will: Hunter will say he is the Hunter.", "Don: Don't, Will."}, {"Will", "Hunter", "Don"})),
      ElementsAre("0: <1> will say he is the Hunter.", "2: Don't, <0>."));
}

TEST(Seating, MasksDeclaredAliases) {
  Table table = table_of({"Peggy: I'm Peggy.", "Margaret: Or Margaret."}, {"Margaret"});
  table.roster.aliases["Margaret"] = {"Peggy"};
  EXPECT_THAT(masked(table), ElementsAre("0: I'm <0>.", "0: Or <0>."));
}

TEST(Seating, FindsThePlayerBehindASpeakerCell) {
  const Roster roster{.players = {"Rosalind", "Ana", "Player 1"}};
  for (const char* speaker : {"Rosalind", "rosalind", "Rosa", "Rosailnd", "Rosalind and Ana"})
    EXPECT_EQ(find_player(speaker, roster), 0) << speaker;
  for (const char* speaker : {"Timer", "Ava", "Player 7"})
    EXPECT_EQ(find_player(speaker, roster), std::nullopt) << speaker;
}

}  // namespace
}  // namespace miva
