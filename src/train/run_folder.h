#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "data/splits.h"
#include "train/config.h"
#include "vision/extract.h"

namespace miva {

// The files of a run, apart from the model's own. docs/formats.md lists them.
class RunFolder {
 public:
  // Refuses a folder that holds anything, unless it holds a run and `overwrite` is set. Nothing is changed yet.
  RunFolder(fs::path path, bool overwrite);

  // Replaces any earlier run's files.
  void start(const Config& config, const Json& provenance);
  void log(const Json& record);
  void finish(const Json& summary) const;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  std::string log_;
};

// The versions and data behind a run.
Json describe_provenance(const Splits& splits, const std::optional<fs::path>& data, const VideoSource& video,
                         const fs::path& encoder_file, const std::string& precision);

// What `miva eval` needs to know of a run.
struct RunRecord {
  Config config;
  std::optional<fs::path> data;
  VideoSource video;
  std::string dev_fingerprint;
  bool finished = false;
};

RunRecord read_run(const fs::path& folder);

}  // namespace miva
