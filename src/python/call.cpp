#include "python/call.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string_view.h>

#include <atomic>

#include "base/progress.h"
#include "models/torch_modes.h"

namespace miva {
namespace {

namespace nb = nanobind;

// The way back into Python, from any thread of one call.
class Caller {
 public:
  explicit Caller(nb::handle screen) : screen_(screen) {}

  Context context() {
    return {.note = [this](std::string_view text) { in_python([&] { screen_.attr("note")(text_of(text)); }); },
            .open_bar = [this](std::string_view label) { return open_bar(label); },
            .wants_stop = [this] { return wants_stop(); },
            .installed = nb::cast<std::filesystem::path>(screen_.attr("installed")),
            .certificates = nb::cast<std::filesystem::path>(screen_.attr("certificates")),
            .python = nb::cast<std::filesystem::path>(screen_.attr("python"))};
  }

  void leave() {
    in_python([&] { screen_.attr("leave")(); });
  }

  bool has_raised() const { return has_raised_; }

  void raise_again() const {
    if (raised_) std::rethrow_exception(raised_);
  }

 private:
  static nb::object text_of(std::string_view text) {
    return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
  }

  // An exception is kept for later, since the library may be in the middle of a step or a save.
  void in_python(const std::function<void()>& call) {
    const nb::gil_scoped_acquire gil;
    try {
      call();
    } catch (const nb::python_error&) {
      if (!has_raised_.exchange(true)) raised_ = std::current_exception();
    }
  }

  bool wants_stop() {
    in_python([&] { screen_.attr("check")(); });
    return has_raised_;
  }

  ProgressBar open_bar(std::string_view label) {
    const int bar = bars_++;
    const std::shared_ptr<void> closer(nullptr, [this, bar](void*) { in_python([&] { screen_.attr("close")(bar); }); });
    return [this, bar, closer, name = std::string(label)](double done, std::string_view detail) {
      in_python([&] { screen_.attr("show")(bar, text_of(name), done, text_of(detail)); });
    };
  }

  nb::handle screen_;
  std::atomic<int> bars_ = 0;
  std::atomic<bool> has_raised_ = false;
  std::exception_ptr raised_;
};

}  // namespace

void call_from_python(nb::handle screen, const std::function<void()>& work) {
  Caller caller(screen);
  const UseContext callers(caller.context());
  screen.attr("enter")();
  try {
    const std::shared_ptr<void> leave(nullptr, [&](void*) { caller.leave(); });
    const nb::gil_scoped_release no_gil;
    const auto modes = plain_torch_modes();
    work();
  } catch (const std::exception& error) {
    if (!caller.has_raised()) throw;
    print_note(error.what());  // which says what was saved
  }
  caller.raise_again();
}

}  // namespace miva
