#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace miva {

// Every place that a user names for an output goes through one of these. Make it before the work: it refuses then
// whatever it would refuse later.

// A kind of file that a command writes.
struct OutputKind {
  const char* name;                         // as in "a report"
  bool (*is_ours)(std::string_view bytes);  // whether miva wrote these as that kind
};

// It replaces only an empty file or our own of the same kind, and never one of `inputs` or a read-only file. A link
// is written through, and a device or pipe such as /dev/stdout is written in place.
class OutputFile {
 public:
  OutputFile(fs::path named, OutputKind kind, const std::vector<fs::path>& inputs = {});

  void write(std::string_view bytes) const;
  void take(const fs::path& draft) const;  // a finished file in the target's folder
  const fs::path& target() const { return target_; }
  bool is_stream() const;

 private:
  void refuse_foreign_file() const;

  fs::path named_;
  OutputKind kind_;
  fs::path target_;
};

// Its files are written into `draft()`, and appear only at `commit`.
class OutputFolder {
 public:
  // Refuses a folder that holds anything.
  explicit OutputFolder(const fs::path& named);
  // For a folder that has been written before. The files called `ours` are replaced or removed, and all others stay.
  OutputFolder(const fs::path& named, std::vector<std::string> ours);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  const fs::path& draft() const { return draft_; }
  void commit() const;

 private:
  fs::path target_;
  fs::path draft_;
  std::vector<std::string> ours_;
};

void refuse_read_only(const fs::path& path);  // by its mode, so that this holds for root too
bool holds_nothing(const fs::path& folder);   // but leftovers

}  // namespace miva
