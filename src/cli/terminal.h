#pragma once

#include "base/progress.h"

namespace miva {

// Notes on stderr, with a bar there if it is a terminal and a plain line now and then if it is a log.
void show_on_terminal(Context& context);

// A command's results, on stdout. Like notes and errors, they are made `printable`.
void print_result(std::string_view text);
template <class... Args>
void say(fmt::format_string<Args...> message, Args&&... args) {
  print_result(fmt::format(message, std::forward<Args>(args)...));
}

void print_error(std::string_view text);

}  // namespace miva
