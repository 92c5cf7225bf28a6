#include "game/claims.h"

#include "game/state.h"
#include "support/support.h"

namespace miva {
namespace {

// The claims of Ana's line, said after Bram's, as "Ana Seer".
std::vector<std::string> claims_of(const std::string& text, const std::string& before = "Well.") {
  const Schema& schema = werewolf_schema();
  const Table table = table_of({"Bram: " + before, "Ana: " + text}, {"Ana", "Bram", "Cleo"});
  Seating seating(table.roster, schema);
  const Sentence last = split_sentences(seating.add(table.lines[0]), schema).back();
  const SeatedLine line = seating.add(table.lines[1]);
  const Exchange exchange{line.seat, 0, last.is_question ? std::optional(last) : std::nullopt};
  std::vector<std::string> claims;
  for (const Claim& claim : find_claims(split_sentences(line, schema), exchange, schema)) {
    claims.push_back(seating.people()[claim.about] + " " + schema.roles[claim.role].name);
  }
  return claims;
}

TEST(Claims, AreFoundInStatementsAndDeeds) {
  EXPECT_THAT(claims_of("Okay, I’m just the seer"), ElementsAre("Ana Seer"));
  EXPECT_THAT(claims_of("I started out as the Trouble Maker."), ElementsAre("Ana Troublemaker"));
  EXPECT_THAT(claims_of("I switched you two."), ElementsAre("Ana Troublemaker"));
  EXPECT_THAT(claims_of("I switched with Cleo and now I am a Mason."), ElementsAre("Ana Robber", "Ana Mason"));
  EXPECT_THAT(claims_of("Cleo was a wolf. You're the Tanner."), ElementsAre("Cleo Werewolf", "Bram Tanner"));
}

TEST(Claims, AreFoundInShortAnswers) {
  EXPECT_THAT(claims_of("The Drunk.", "What were you?"), ElementsAre("Ana Drunk"));
  EXPECT_THAT(claims_of("Yeah.", "Were you the Robber?"), ElementsAre("Ana Robber"));
  EXPECT_THAT(claims_of("Yeah.", "Is there a Robber?"), IsEmpty());
  EXPECT_THAT(claims_of("The Drunk.", "I hate that card."), IsEmpty());
}

TEST(Claims, AreNotQuestionsDenialsOrSuppositions) {
  for (const char* text :
       {"So I'm the Seer?", "I'm not a werewolf.", "I wasn't the Robber.", "If I was the Seer, I'd say."}) {
    EXPECT_THAT(claims_of(text), IsEmpty()) << text;
  }
}

TEST(GameState, RemembersARivalClaimLongAfter) {
  const auto last_state = [](const std::string& first) {
    std::vector<std::string> lines(100, "Cleo: Hm.");
    lines.front() = "Bram: " + first;
    lines.back() = "Ana: I'm the Seer.";
    Seating seating({}, werewolf_schema());
    GameState state(werewolf_schema());
    std::vector<float> features;
    for (const Line& line : table_of(lines).lines) features = state.add(seating.add(line));
    return features;
  };
  EXPECT_EQ(last_state("Hello.").size(), GameState::width(werewolf_schema()));
  EXPECT_NE(last_state("I'm the Seer."), last_state("Hello."));
  EXPECT_EQ(last_state("I'm not the Seer."), last_state("Hello."));
}

}  // namespace
}  // namespace miva
