#pragma once

#include <vector>

#include "base/folder_lock.h"
#include "base/json.h"

namespace miva {

// Old runs are replaced only once all the new ones have finished. Until then those are trained in a folder of their
// own, whose sweep.json lists them.
class SweepFolder {
 public:
  SweepFolder(const fs::path& out, std::vector<std::string> runs, bool overwrite);  // locks it

  const fs::path& path() const { return path_; }  // where the runs are trained
  Json finish(const Json& points) const;          // gives the new sweep.json

 private:
  fs::path out_;
  FolderLock lock_;
  std::vector<std::string> runs_;
  fs::path path_;
  Json earlier_;
};

}  // namespace miva
