#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace miva {

// A mistake in the user's input or usage, as opposed to a fault of ours or of the machine. The program exits with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A file that a later release wrote. Unlike a damaged one, it must not be replaced or passed over.
class NewerFormat : public InputError {
 public:
  using InputError::InputError;
};

// Throws an InputError. Name the file, the place and the cure.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

// Throws for anything that is not the user's mistake. The program exits with 1.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace miva
