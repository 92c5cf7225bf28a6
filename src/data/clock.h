#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miva {

// "MM:SS", "H:MM:SS" or plain seconds. An empty text has no time; anything else is refused at `place`.
std::optional<double> parse_timestamp(std::string_view text, const std::string& place);
// A spreadsheet takes MM:SS for hours and minutes, and saves 01:30 as 1:30:00, 1:30 AM or 0.0625. Only a whole column
// shows that this has happened. Writes such a column as MM:SS again, and says whether it did.
bool restore_timestamps(std::vector<std::string>& column);
std::string format_timestamp(double seconds);

// Follows a game's timestamps, which restart with each clip and slip back by a few seconds within one.
class Clock {
 public:
  void advance(double seconds);

  int clip() const { return clip_; }           // from 0
  double elapsed() const { return elapsed_; }  // since the game's first line, over all clips
  double pause() const { return pause_; }      // since the line before

 private:
  std::optional<double> latest_;
  int clip_ = 0;
  double elapsed_ = 0;
  double pause_ = 0;
};

}  // namespace miva
