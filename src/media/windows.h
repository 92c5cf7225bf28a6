#pragma once

#include <map>
#include <optional>
#include <vector>

#include "data/game.h"
#include "data/line_spans.h"
#include "data/video_settings.h"
#include "media/average.h"
#include "media/watcher.h"

namespace miva {

// A frame that will be embedded, if its person turns out to be the speaker.
struct Still {
  Frame frame;
  Face face;
  cv::Rect2f body;
};

// What one person did during a line.
struct Glimpse {
  int samples = 0;
  Average face;
  std::vector<std::shared_future<std::vector<float>>> body;  // see `Person`
  std::vector<Still> stills;                                 // the nearest to evenly spaced moments
};

// Gathers the frames of one line as they go by.
class Window {
 public:
  Window(const Span& span, int stills) : span_(span), stills_(stills) {}

  void add(const Frame& frame, const std::vector<Person>& people);

  const Glimpse& whole() const { return whole_; }
  std::map<int, Glimpse> people() const;  // by track, without those who were hardly there

 private:
  void keep(const Still& still, Glimpse& glimpse) const;

  Span span_;
  int stills_;
  Glimpse whole_;
  std::map<int, Glimpse> people_;
};

}  // namespace miva
