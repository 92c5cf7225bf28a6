#include "models/listener.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "game/state.h"

namespace miva {

Listener::Listener(const Roster& roster, const Schema& schema, const Tokenizer& tokenizer,
                   const std::optional<Priors>& priors)
    : tokenizer_(&tokenizer), seating_(roster, schema), ledger_(schema), players_(roster.players.size()) {
  if (priors) beliefs_.emplace(*priors, roster, schema);
}

HeardLine Listener::hear(const Line& line) {
  const SeatedLine seated = seating_.add(line);
  ledger_.add(seated, line.timestamp);
  HeardLine heard{.seat = seated.seat,
                  .phrases = hash_phrases(ledger_.latest().sentences),
                  .mentions = seated.mentions(),
                  .state = state_features(ledger_, players_),
                  .face = line.face,
                  .body = line.body,
                  .numbers = line.numbers};
  if (beliefs_) {
    beliefs_->update(ledger_);
    std::ranges::copy(beliefs_->features(ledger_), std::back_inserter(heard.state));
  }
  for (const Segment& segment : seated.segments) {
    if (segment.seat) {
      heard.tokens.push_back(seat_token(*segment.seat));
      continue;
    }
    const bool follows_name =
        &segment != &seated.segments.front() && ledger_.schema().text_version != TextVersion::kAscii;
    std::ranges::copy(
        follows_name ? tokenizer_->encode_after_word(segment.text) : tokenizer_->encode(trim(segment.text)),
        std::back_inserter(heard.tokens));
  }
  if (line.seconds) {
    clock_.advance(*line.seconds);
    heard.clock = {static_cast<float>(std::log1p(clock_.elapsed()) / 5),
                   static_cast<float>(std::log1p(clock_.pause()) / 2)};
  }
  return heard;
}

}  // namespace miva
