#pragma once

#include <optional>

namespace miva {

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
