#include "data/line_spans.h"

#include <algorithm>

#include "base/text.h"
#include "data/clock.h"

namespace miva {

std::vector<std::optional<Span>> line_spans(const Table& table, const SpeakingRate& rate) {
  constexpr double kRounding = 1;  // timestamps are whole seconds
  std::vector<std::optional<Span>> spans;
  Clock clock;
  for (const Line& line : table.lines) {
    spans.emplace_back();
    if (!line.seconds) continue;
    clock.advance(*line.seconds);
    const auto words =
        static_cast<double>(std::ranges::count_if(split(line.text, " \t\n"), [](auto word) { return !word.empty(); }));
    const double length = std::min(rate.longest_line, kRounding + (words / rate.words_per_second));
    spans.back() = {clock.clip(), *line.seconds, *line.seconds + length};
  }
  return spans;
}

}  // namespace miva
