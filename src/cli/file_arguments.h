#pragma once

#include "cli/command.h"
#include "data/schema.h"

namespace miva {

// How the transcripts are written.
struct FileArguments {
  std::optional<std::string> encoding;
  std::optional<std::string> time_unit;
  std::optional<std::string> date_order;
  std::vector<std::string> speakers;

  void add_to(const Command& command);
  void add_encoding(const Command& command);
  std::vector<std::string> settings(std::vector<std::string> others = {}) const;  // as --set would say the same
  FileOptions options() const;
};

}  // namespace miva
