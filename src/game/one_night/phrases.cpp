#include "game/one_night/phrases.h"

#include <cctype>
#include <vector>

#include "base/text.h"

namespace miva {
namespace {

// {a|b} is one of a and b.
const std::map<Move, std::vector<std::string_view>>& patterns() {
  static const std::map<Move, std::vector<std::string_view>> by_move = {
      {Move::kChat,
       {"{this is|that was|what} a {strange|quiet|long|messy} {round|night|table}.",
        "{yeah|no|hmm|right|wow|huh|sure}.",
        "somebody {bumped|kicked|shook} the {table|lamp|chair} {again|earlier|twice}.",
        "I {love|hate|never understand|keep losing} this game.", "we have {two|three|four} minutes {left|to go}.",
        "the $role {wakes up early|is a fun card|is hard to play|could be in the middle}.",
        "if I {were|was} the $role, {I would have said so|this would be easy|I'd keep quiet}.",
        "these {crisps|biscuits|pretzels} are {stale|great|all gone}.",
        "I'm {so lost|thinking|not sure yet|confused}."}},
      {Move::kClaimRole,
       {"{I'm|I am|I was} {the|just the} $role.", "I {started as|was dealt|woke up as} the $role.",
        "{for the record|cards on the table|I'll go first}, I {was|am} the $role.",
        "my card {was|said} $role{| when I looked| at the start}."}},
      {Move::kNameRole,
       {"$role.", "{the|just the} $role.", "me? {the $role|$role}.", "I was the $role{|, since you ask}."}},
      {Move::kRetract,
       {"{fine|all right|confession time}, I {lied|was bluffing|made that up}. I {was|am} {really|actually} the $role.",
        "{forget what I said|scratch that}, I started as the $role."}},
      {Move::kReportLook,
       {"I {looked at|peeked at|checked} $name{|'s card} and {saw|found} the $role.",
        "I saw $name's card, and it {was|said} $role.", "$name {had|was holding} the $role when I looked."}},
      {Move::kReportTheft,
       {"I {robbed|stole from} $name and {got|became|picked up} the $role.",
        "I took $name's card, and it was the $role."}},
      {Move::kReportSwap,
       {"I {switched|swapped} $name {and|with} $other.",
        "$name and $other {have each other's cards|got swapped}, I did it."}},
      {Move::kReportCentre,
       {"I {took|grabbed} a card from the {middle|centre}{| without looking}.",
        "my old card is in the {middle|centre} now."}},
      {Move::kReportMorning,
       {"{at the end of the night|when I checked again} my card was the $role.",
        "I {checked|woke} last and held the $role."}},
      {Move::kAskRole,
       {"$name, {what were you|what's your role|who are you|what did you start as}?",
        "{what about you|and your card}, $name?"}},
      {Move::kAskIfRole,
       {"$name, {were you|did you start as|were you dealt} the $role?", "{so you were|were you} the $role, $name?"}},
      {Move::kAskOpen,
       {"{who|which of you} {was|had|is claiming} the $role?",
        "did {anyone|anybody} {move|see|touch} {a card|anything|my card}?",
        "why {is|was} $name so {quiet|nervous|cheerful}?"}},
      {Move::kYes, {"{yeah|yes|yep|correct|that's right|I was}."}},
      {Move::kNo, {"{no|nope|I wasn't|not me|no way}."}},
      {Move::kSuspect,
       {"{I think|I bet|my guess is} $name is {a werewolf|lying|the Minion|hiding something}.",
        "$name {looks|sounds|seems} {guilty|shifty|suspicious|far too calm}{| to me}.",
        "I don't {trust|believe} $name{| at all}."}},
      {Move::kChallenge,
       {"{that's a lie|nice try|impossible}, $name, {I'm|I was} the $role.",
        "$name can't be the $role, because I {am|was} the $role."}},
      {Move::kDenyWolf,
       {"I {wasn't dealt|didn't start as|never had} {a|the} werewolf{|, I swear|, I promise}.",
        "my card was not a werewolf."}},
      {Move::kPlead,
       {"{come on|please}, I've been {helping|on your side|talking} {all along|the whole time}.",
        "{that's not fair|you've got the wrong person|that would make no sense}."}},
      {Move::kCallVote,
       {"{let's|we should|everyone,} {vote for|point at|go for} $name{| now| on three}.",
        "{speak up|tell us your story|go first}, $name.", "{don't|let's not} vote {yet|too fast|for the middle}."}},
  };
  return by_move;
}

std::string expand(std::string_view pattern, Random& random) {
  std::string text;
  for (size_t open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{')) {
    const size_t close = pattern.find('}');
    text.append(pattern.substr(0, open)).append(random.pick(split(pattern.substr(open + 1, close - open - 1), "|")));
    pattern.remove_prefix(close + 1);
  }
  return text.append(pattern);
}

}  // namespace

std::string fill_slots(std::string text, const std::map<std::string, std::string>& slots) {
  for (const auto& [slot, value] : slots) text = replace_all(text, std::string("$").append(slot), value);
  return text;
}

std::string phrase(Move move, const std::map<std::string, std::string>& slots, Random& random) {
  std::string text = random.chance(0.25) ? expand("{okay|well|look|so|listen|honestly|um}, ", random) : "";
  text += fill_slots(expand(random.pick(patterns().at(move)), random), slots);
  text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

}  // namespace miva
