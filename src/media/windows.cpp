#include "media/windows.h"

#include <algorithm>

#include "base/text.h"
#include "data/clock.h"

namespace miva {

std::vector<std::optional<Span>> line_spans(const Table& table, const VideoSettings& settings) {
  constexpr double kRounding = 1;  // timestamps are whole seconds
  std::vector<std::optional<Span>> spans;
  Clock clock;
  for (const Line& line : table.lines) {
    spans.emplace_back();
    if (!line.seconds) continue;
    clock.advance(*line.seconds);
    const auto words =
        static_cast<double>(std::ranges::count_if(split(line.text, " \t\n"), [](auto word) { return !word.empty(); }));
    const double length = std::min(settings.longest_window, kRounding + (words / settings.words_per_second));
    spans.back() = {clock.clip(), *line.seconds, *line.seconds + length};
  }
  return spans;
}

void Window::keep(const Still& still, Glimpse& glimpse) const {
  if (glimpse.samples++ == 0) glimpse.stills.assign(stills_, still);
  for (int i = 0; i < stills_; ++i) {
    const double moment = span_.start + ((span_.end - span_.start) * (i + 0.5) / stills_);
    Still& kept = glimpse.stills[i];
    if (std::abs(still.frame.seconds - moment) < std::abs(kept.frame.seconds - moment)) kept = still;
  }
}

void Window::add(const Frame& frame, const std::vector<Person>& people) {
  keep({.frame = frame}, whole_);
  for (const Person& person : people) {
    Glimpse& glimpse = people_[person.track];
    keep({frame, person.face, person.body}, glimpse);
    glimpse.face.add(person.face_measures);
    glimpse.body.push_back(person.body_measures);
  }
}

std::map<int, Glimpse> Window::people() const {
  std::map<int, Glimpse> present = people_;
  std::erase_if(present, [&](const auto& entry) { return 3 * entry.second.samples < whole_.samples; });
  return present;
}

}  // namespace miva
