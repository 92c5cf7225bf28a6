#include "cli/modality_arguments.h"

namespace miva {

void ModalityArguments::add_to(const Command& command) {
  command.repeated("--modality", given,
                   "NAME=DIR: features of your own, in DIR/GAME.csv, .npy or .safetensors; repeatable");
  command.option("--claims", claims,
                 "A file of claims, as `miva claims` writes, for the ledger to take in place of its own");
}

ModalityFolders ModalityArguments::folders() const {
  ModalityFolders folders;
  for (const std::string& pair : given) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos || equals + 1 == pair.size())
      refuse("--modality {}: expected NAME=DIR, such as gaze=features/gaze", pair);
    const std::string name = pair.substr(0, equals);
    check_modality_name(name, "--modality");
    if (!folders.emplace(name, pair.substr(equals + 1)).second) refuse("--modality has {} twice; leave one out", name);
  }
  return folders;
}

}  // namespace miva
