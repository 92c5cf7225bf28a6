#pragma once

#include "cli/command.h"
#include "cli/file_arguments.h"
#include "cli/modality_arguments.h"
#include "cli/video_arguments.h"
#include "infer/evaluation.h"

namespace miva {

constexpr const char* kGoldConfigHelp = "The config or run whose splits are meant (default: those of --data alone)";

// What `eval` and `report` have in common: the systems, and the games on which they meet.
struct SystemArguments {
  std::vector<std::string> sources;
  std::vector<std::string> sees;
  std::vector<std::string> tracks;
  std::vector<std::string> games;
  std::optional<std::string> data;
  std::optional<std::string> config;
  std::string device;
  bool dev_only = false;
  FileArguments files;
  SourceArguments video;
  ModalityArguments modalities;

  void add_to(const Command& command);
  EvalRequest request() const;
};

}  // namespace miva
