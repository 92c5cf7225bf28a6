#pragma once

#include "cli/command.h"
#include "llm/endpoint.h"

namespace miva {

// What `llm` and `annotate` have in common.
struct ChatArguments {
  std::optional<std::string> model;
  std::optional<std::string> endpoint;
  std::optional<std::string> key_variable;
  std::optional<std::string> cache;
  std::optional<std::string> extra;
  std::optional<std::string> prompts;
  ChatOptions limits;

  void add_to(const Command& command);
  ChatOptions options() const;
};

}  // namespace miva
