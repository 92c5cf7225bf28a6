#pragma once

#include "cli/command.h"
#include "data/modality_files.h"

namespace miva {

// Where the user's own modalities and claims are.
struct ModalityArguments {
  std::vector<std::string> given;  // each NAME=DIR
  std::optional<std::string> claims;

  void add_to(const Command& command);
  ModalityFolders folders() const;
};

}  // namespace miva
