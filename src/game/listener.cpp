#include "game/listener.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace miva {

HeardLine Listener::hear(const Line& line) {
  const SeatedLine seated = seating_.add(line);
  HeardLine heard{.seat = seated.seat,
                  .mentions = seated.mentions(),
                  .state = state_.add(seated),
                  .face = line.face,
                  .body = line.body};
  for (const Segment& segment : seated.segments) {
    if (segment.seat) heard.tokens.push_back(seat_token(*segment.seat));
    std::ranges::copy(tokenizer_->encode(trim(segment.text)), std::back_inserter(heard.tokens));
  }
  if (line.seconds) {
    clock_.advance(*line.seconds);
    heard.clock = {static_cast<float>(std::log1p(clock_.elapsed()) / 5),
                   static_cast<float>(std::log1p(clock_.pause()) / 2)};
  }
  return heard;
}

std::vector<HeardLine> hear_table(const Table& table, const Schema& schema, const Tokenizer& tokenizer) {
  Listener listener(table.roster, schema, tokenizer);
  std::vector<HeardLine> lines;
  lines.reserve(table.lines.size());
  for (const Line& line : table.lines) lines.push_back(listener.hear(line));
  return lines;
}

}  // namespace miva
