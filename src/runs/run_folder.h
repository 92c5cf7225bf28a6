#pragma once

#include <optional>

#include "base/folder_lock.h"
#include "base/json.h"
#include "runs/config.h"

namespace miva {

// Where a run or a sweep is trained while the one that it will replace is still there.
constexpr const char* kReplacement = "replacement";

// The files of a run, apart from the model's own and the checkpoints. docs/formats.md lists them.
class RunFolder {
 public:
  enum class Opening : unsigned char { kNew, kResume, kOverwrite };

  // Locks the folder. Refuses one that holds anything, unless that is a run and is to be resumed or overwritten.
  RunFolder(fs::path out, Opening opening);

  // Where the work is done: the folder itself, or its `kReplacement` until a run that overwrites it has finished.
  const fs::path& path() const { return path_; }

  void start(const Config& config, const Json& provenance) const;
  void write_log(const Json& records) const;
  void finish(const Json& summary, const std::string& card) const;
  std::optional<Json> summary() const;  // of a finished run

  // Moves a finished run's files in, in place of this one's. Other files stay. If it is killed, it can be done again.
  void replace_with(const fs::path& finished) const;

 private:
  fs::path out_;
  FolderLock lock_;
  fs::path path_;
};

// Refuses to carry on with `run`, unless there are no `changes`.
void refuse_changes(std::vector<std::string> changes, const fs::path& run);
void refuse_other_config(const Config& stored, const Config& given, const fs::path& run);

}  // namespace miva
