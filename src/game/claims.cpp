#include "game/claims.h"

#include <algorithm>
#include <initializer_list>
#include <span>

namespace miva {
namespace {

using enum ClaimKind;
using Words = std::span<const Word>;
using Choices = std::initializer_list<std::string_view>;

bool is_one_of(const Word& word, Choices choices) { return std::ranges::find(choices, word.text) != choices.end(); }

bool has_any(Words words, Choices choices) {
  return std::ranges::any_of(words, [&](const Word& word) { return is_one_of(word, choices); });
}

// Takes the first word off `words` if it is one of `choices`.
bool take(Words& words, Choices choices) {
  if (words.empty() || !is_one_of(words.front(), choices)) return false;
  words = words.subspan(1);
  return true;
}

void take_all(Words& words, Choices choices) {
  while (take(words, choices)) {
  }
}

void skip_fillers(Words& words) {
  take_all(words,
           {"a",          "an",       "the",       "just",    "also",  "actually", "still", "originally", "really",
            "definitely", "honestly", "obviously", "only",    "other", "both",     "lone",  "regular",    "plain",
            "simple",     "boring",   "old",       "fucking", "now",   "uh",       "um"});
}

std::optional<int> first_role(Words words) {
  const auto found = std::ranges::find_if(words, [](const Word& word) { return word.role.has_value(); });
  return found == words.end() ? std::nullopt : found->role;
}

// Finds the claims of one line, a sentence at a time.
class Reader {
 public:
  Reader(const Exchange& exchange, const Schema& schema)
      : exchange_(exchange), schema_(schema), role_(exchange.standing_role) {}

  void read_answer(Words words) {
    if (!exchange_.prompt) return;
    const Words asked = exchange_.prompt->words;
    if (take(words, {"yes", "yeah", "yep", "yup", "correct", "mm", "mhm"})) {
      // Only a bare yes: "Yeah, but Ana lied" agrees to nothing.
      const auto you = std::ranges::find(asked, "you", &Word::text);
      if (words.size() > 3 || you == asked.end() || has_any({asked.begin(), you}, {"if", "think"})) return;
      const Words rest = {you + 1, asked.end()};
      if (!exchange_.prompt->is_question && !words.empty()) return;
      if (Words deed = rest; !read_deed(deed) && first_role(rest))
        claim_role(first_role(rest), has_any(asked, {"now", "wake", "woke"}));
      return;
    }
    skip_fillers(words);
    const bool asks_own = exchange_.prompt->is_question && !has_any(asked, {"see", "saw", "look", "he", "she"});
    if (asks_own && words.size() == 1) claim_role(words.front().role, has_any(asked, {"now", "wake", "woke", "get"}));
  }

  void read_sentence(Words sentence) {
    sentence_ = sentence;
    if (Words opening = sentence; take(opening, {"confirmed", "confirm"})) confirm(opening);
    bool supposing = false;
    for (Words words = sentence; !words.empty();) {
      if (take(words, {"if", "unless", "whether", "maybe", "think", "thinks", "thought", "wish", "pretend", "believe",
                       "why", "said", "say", "saying", "says", "or"})) {
        supposing = true;
      } else if (take(words, {",", "but", "because"})) {
        supposing = false;
      } else {
        const Word& subject = words.front();
        words = words.subspan(1);
        if (supposing) continue;
        if (subject.text == "i" || subject.seat == exchange_.speaker) {
          read_about_self(words);
        } else if (subject.seat || is_one_of(subject, {"you", "he", "she"})) {
          read_about_other(person(subject), words);
        }
      }
    }
  }

  std::vector<Claim> claims() && { return std::move(claims_); }

 private:
  void add(const Claim& claim) {
    if (std::ranges::count(claims_, claim) == 0) claims_.push_back(claim);
  }

  std::optional<int> person(const Word& word) const {
    if (!is_one_of(word, {"you", "your", "yours"})) return word.seat;
    // "You" is someone who is called by name, as in "Ana, you ..." or "... you, Ana", or else the last to speak.
    const Words s = sentence_;
    if (s.size() > 2 && s.front().seat && s[1].text == ",") return s.front().seat;
    if (s.size() > 2 && s.back().seat && s[s.size() - 2].text == ",") return s.back().seat;
    return exchange_.other;
  }

  std::vector<int> people(Words words) const {
    std::vector<int> seats;
    for (size_t i = 0; i < words.size() && !is_one_of(words[i], {"so", "because", "but"}); ++i) {
      const bool plural = i + 1 < words.size() && is_one_of(words[i + 1], {"two", "guys", "both"});
      const auto seat = plural ? std::nullopt : person(words[i]);
      if (seat && seat != exchange_.speaker && std::ranges::count(seats, *seat) == 0) seats.push_back(*seat);
    }
    return seats;
  }

  void claim_role(std::optional<int> role, bool is_now) {
    if (!role) return;
    add({is_now ? kHolds : kRole, role, exchange_.speaker});
    if (!is_now) role_ = role;
  }

  void confirm(Words words) {
    const std::vector<int> named = people(words);
    add({.kind = kConfirmation, .about = named.empty() ? exchange_.other : named.front()});
  }

  // "robbed Ana". The longer deed wins, as "switched with" is the Robber's and "switched" the Troublemaker's.
  bool read_deed(Words& words) {
    skip_fillers(words);
    take(words, {"did"});
    for (const size_t length : {2, 1}) {
      if (words.size() < length) continue;
      const std::string deed = length == 2 ? words[0].text + " " + words[1].text : words[0].text;
      const auto doer = std::ranges::find_if(
          schema_.roles, [&](const Role& role) { return std::ranges::count(role.deeds, deed) > 0; });
      if (doer == schema_.roles.end()) continue;
      words = words.subspan(length);
      claim_deed(static_cast<int>(doer - schema_.roles.begin()), words);
      return true;
    }
    return false;
  }

  void claim_deed(int role, Words rest) {
    const Power power = schema_.roles[role].power;
    const bool centre = has_any(rest, {"middle", "center", "centre"});
    if (centre && power != Power::kLooks) return;
    // Many roles see a card, so "I saw" makes a Seer only of someone who has not said what they are.
    if (power != Power::kLooks || !role_) claim_role(role, false);
    const std::vector<int> seats = centre ? std::vector<int>() : people(rest);
    const auto seat = [&](size_t i) { return i < seats.size() ? std::optional(seats[i]) : std::nullopt; };
    if (power == Power::kSwaps) {
      add({kSwap, std::nullopt, seat(0), seat(1)});
    } else if (seat(0) || first_role(rest)) {
      add({.kind = kSighting,
           .role = first_role(rest),
           .about = seat(0),
           .of_centre = centre && exchange_.is_thorough});
    }
  }

  // "did not switch anyone"
  void read_denied_deed(Words words) {
    if (!take(words, {"did"}) || !take(words, {"not", "n't"}) || words.size() < 2 ||
        !is_one_of(words[1], {"anyone", "anybody"}))
      return;
    for (int role = 0; const Role& doer : schema_.roles) {
      if (std::ranges::count(doer.deeds, words[0].text) > 0) add({kDenial, role, exchange_.speaker});
      ++role;
    }
  }

  void read_about_self(Words words) {
    const Words whole = words;
    skip_fillers(words);
    if (Words rest = words; (take_all(rest, {"can", "will"}), take(rest, {"confirm", "verify", "vouch"})))
      confirm(rest);
    if (take(words, {"lied"})) add({.kind = kRetraction, .about = exchange_.speaker});
    if (exchange_.is_thorough) read_denied_deed(words);
    if (read_deed(words)) return;
    const bool later = take(words, {"woke", "became", "ended"});
    if (!later && !take(words, {"am", "'m", "was", "start", "started", "began", "had"})) return;
    const bool denies = take(words, {"not", "n't", "never"});
    take_all(words, {"out", "off", "up", "as", "with", "dealt", "claiming", "to", "be"});
    skip_fillers(words);
    if (words.empty()) return;
    const bool bluffed = !denies && is_one_of(words.front(), {"lying", "bluffing", "joking", "kidding"});
    if (bluffed || (denies && role_ && words.front().role == role_))
      add({.kind = kRetraction, .about = exchange_.speaker});
    if (denies && exchange_.is_thorough && words.front().role) add({kDenial, words.front().role, exchange_.speaker});
    if (denies) return;
    // In the present tense, a Robber speaks of the card that they took.
    const bool present = has_any(whole.first(whole.size() - words.size()), {"am", "'m"});
    const bool took = role_ && schema_.roles[*role_].power == Power::kTakes && words.front().role != role_;
    claim_role(words.front().role, later || (present && (took || has_any(sentence_, {"now"}))));
  }

  void read_about_other(std::optional<int> about, Words words) {
    skip_fillers(words);
    if (!take(words, {"is", "'s", "are", "'re", "was", "were", "started"})) return;
    take_all(words, {"out", "off", "as"});
    skip_fillers(words);
    if (words.empty()) return;
    if (words.front().role) add({kAscribes, words.front().role, about});
    if (take(words, {"telling"}) && has_any(words, {"truth"})) add({.kind = kConfirmation, .about = about});
  }

  const Exchange& exchange_;
  const Schema& schema_;
  std::optional<int> role_;
  Words sentence_;
  std::vector<Claim> claims_;
};

}  // namespace

std::vector<Claim> find_claims(const std::vector<Sentence>& sentences, const Exchange& exchange, const Schema& schema) {
  Reader reader(exchange, schema);
  for (const Sentence& sentence : sentences) {
    if (sentence.is_question) continue;
    if (&sentence == &sentences.front()) reader.read_answer(sentence.words);
    reader.read_sentence(sentence.words);
  }
  return std::move(reader).claims();
}

}  // namespace miva
