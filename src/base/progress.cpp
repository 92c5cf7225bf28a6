#include "base/progress.h"

#include <algorithm>

#include "base/text.h"

namespace miva {

void print_note(std::string_view text) {
  if (context().note && !context().quiet) context().note(printable(text));
}

void Progress::update(double fraction, std::string_view detail) {
  constexpr double kSecondsBetween = 0.1;
  if (since_shown_.seconds() < kSecondsBetween || !context().open_bar || context().quiet) return;
  since_shown_ = {};
  if (!bar_) bar_ = context().open_bar(printable(label_));
  bar_(std::clamp(fraction, 0.0, 1.0), detail);
}

}  // namespace miva
