#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

namespace miva {

// Shows one piece of work as it goes. `done` runs from 0 to 1.
using ProgressBar = std::function<void(double done, std::string_view detail)>;

// All that the library asks of the program that it runs in, be that the command, Python or a user's own. Any part may
// be left empty. The functions may be called from several threads.
struct Context {
  std::function<void(std::string_view)> note;
  std::function<ProgressBar(std::string_view label)> open_bar;  // the work is over when the bar is destroyed
  std::function<bool()> wants_stop;                             // once true, it stays true

  // While what this gives lives, whatever would end the process must make `wants_stop` true instead.
  std::function<std::shared_ptr<void>()> catch_signals;

  std::filesystem::path installed;     // the folder that has the shipped configs/
  std::filesystem::path certificates;  // for HTTPS, in place of libcurl's own
  std::filesystem::path python;        // the interpreter, if the program is Python
  bool quiet = false;                  // no notes and no bars
  bool may_download = true;
  bool defers_stops = false;  // see `DeferStops`
};

const Context& context();  // this thread's

// Gives this thread a context for as long as it lives. A thread that we start takes over its starter's in this way.
class UseContext {
 public:
  explicit UseContext(Context given);
  ~UseContext();
  UseContext(const UseContext&) = delete;
  UseContext& operator=(const UseContext&) = delete;

 private:
  Context own_;
  const Context* before_;
};

bool wants_stop();
void stop_if_asked();  // throws, unless stops are deferred
std::shared_ptr<void> catch_signals();

// For work that has something to save before it stops, and so asks `wants_stop` itself.
class DeferStops {
 public:
  DeferStops();

 private:
  std::shared_ptr<void> signals_ = catch_signals();
  UseContext deferring_;
};

}  // namespace miva
