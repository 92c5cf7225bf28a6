#pragma once

#include "base/files.h"

namespace miva {

// Keeps other processes from writing in a folder, which it makes if need be. The system lifts the lock when its holder
// dies, so there is never a stale one. A folder that it made and that stayed empty is removed again.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder);  // refuses a folder that is locked
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  void remove_drafts() const;  // at any depth

 private:
  fs::path file_;
  bool made_folder_ = false;
  int descriptor_ = -1;
};

}  // namespace miva
