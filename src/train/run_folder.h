#pragma once

#include <optional>
#include <string>

#include "base/folder_lock.h"
#include "base/json.h"
#include "data/splits.h"
#include "train/config.h"
#include "train/ranks.h"
#include "vision/extract.h"

namespace miva {

// What a run learns from.
struct Sources {
  std::optional<fs::path> data;
  VideoSource video;
  std::optional<fs::path> init;
  fs::path encoder_file;
};

// The files of a run, apart from the model's own and the checkpoints. docs/formats.md lists them.
class RunFolder {
 public:
  // Locks the folder. Refuses one that holds anything, unless that is a run and `may_hold_run` is set.
  RunFolder(fs::path path, bool may_hold_run);

  // These refuse, naming the difference, if the folder's run had another config or other games.
  void check_config(const Config& config) const;
  void check_games(const Splits& splits) const;

  void start(const Config& config, const Json& provenance) const;  // replaces any earlier run's files
  void write_log(const Json& records) const;
  void finish(const Json& summary) const;
  std::optional<Json> summary() const;  // of a finished run

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  FolderLock lock_;
};

void refuse_other_config(const Config& stored, const Config& given, const fs::path& run);

// The versions and data behind a run.
Json describe_provenance(const Splits& splits, const Sources& sources, const std::string& precision,
                         const Ranks& ranks);

// What `miva eval` needs to know of a run.
struct RunRecord {
  Config config;
  std::optional<fs::path> data;
  VideoSource video;
  std::optional<fs::path> init;
  std::string dev_fingerprint;
  bool finished = false;
};

RunRecord read_run(const fs::path& folder);

}  // namespace miva
