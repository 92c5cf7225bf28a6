#include "base/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "base/progress.h"

namespace miva {

FolderLock::FolderLock(const fs::path& folder) : file_(folder / ".miva-lock") {
  // A holder removes the file as it leaves, so the one that we locked may no longer be the one that others open.
  for (struct stat status{}; status.st_nlink == 0; ::fstat(descriptor_, &status)) {
    if (descriptor_ >= 0) ::close(descriptor_);
    std::error_code error;
    made_folder_ = fs::create_directories(folder, error);
    descriptor_ = ::open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
      refuse("cannot write in {}: {}; choose another folder", folder.string(),
             error ? error.message() : std::generic_category().message(errno));
    }
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) continue;
    if (errno == EWOULDBLOCK) {
      ::close(descriptor_);
      refuse("{} is in use by another miva that is still running; wait for it, or choose another --out",
             folder.string());
    }
    note("warning: the file system of {} has no locks, so take care that no other run uses it", folder.string());
  }
}

FolderLock::~FolderLock() {
  ::unlink(file_.c_str());
  if (made_folder_) ::rmdir(file_.parent_path().c_str());
  ::close(descriptor_);
}

void FolderLock::remove_drafts() const {
  std::vector<fs::path> drafts;
  for (const fs::path& path : fs::recursive_directory_iterator(file_.parent_path())) {
    if (is_leftover(path) && path.filename() != file_.filename()) drafts.push_back(path);
  }
  for (const fs::path& draft : drafts) fs::remove_all(draft);
}

}  // namespace miva
