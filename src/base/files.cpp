#include "base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <random>
#include <system_error>

#include "base/context.h"
#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void refuse_unreadable(const fs::path& path) {
  const std::string cause = last_error();
  refuse_dead_link(path);
  refuse("cannot read {}: {}", path.string(), cause);
}

void refuse_folder(const fs::path& path) {
  if (fs::is_directory(path)) refuse("{} is a folder; name a file", path.string());
}

}  // namespace

std::string read_bytes(const fs::path& path) {
  refuse_folder(path);
  constexpr size_t kLargest = size_t{1} << 30;
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse_unreadable(path);
  const size_t size = fs::is_regular_file(path) ? fs::file_size(path) : 0;
  std::string bytes;
  std::string part(size_t{1} << 16, '\0');
  while (file) {
    if (std::max(size, bytes.size()) > kLargest)
      refuse("{} is larger than 1 GiB; split it into several files", path.string());
    bytes.reserve(size);
    file.read(part.data(), std::ssize(part));
    bytes.append(part, 0, static_cast<size_t>(file.gcount()));
  }
  if (file.bad()) fail("cannot read {}: {}", path.string(), last_error());
  return bytes;
}

std::string read_text(const fs::path& path, const Encoding& encoding) {
  return decode_text(read_bytes(path), path.string(), encoding);
}

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

void refuse_dead_link(const fs::path& path) {
  if (is_there(path) && !fs::exists(path))
    refuse("{} is a link to {}, which is not there; mend or remove it", path.string(), fs::read_symlink(path).string());
}

bool is_leftover(const fs::path& file) { return file.filename().string().starts_with(".miva-"); }

fs::path new_draft_name(const fs::path& folder) { return folder / fmt::format(".miva-{:08x}", std::random_device()()); }

void move_over(const fs::path& from, const fs::path& to) {
  std::error_code error;
  const fs::file_status old = fs::symlink_status(to, error);
  if (fs::is_regular_file(old)) fs::permissions(from, old.permissions(), error);  // some file systems have no modes
  if (::rename(from.c_str(), to.c_str()) != 0) fail("cannot write {}: {}", to.string(), last_error());
}

AtomicFile::AtomicFile(const fs::path& folder) : draft_(new_draft_name(folder)) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  descriptor_ = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    refuse("cannot write in {}: {}; choose another folder", folder.empty() ? "." : folder.string(),
           error ? error.message() : last_error());
  }
}

AtomicFile::~AtomicFile() {
  ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail("cannot write in {}: {}", fs::absolute(draft_).parent_path().string(), last_error());
    bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void AtomicFile::commit(const fs::path& path) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  if (::fsync(descriptor_) != 0) fail("cannot write {}: {}", path.string(), last_error());
  move_over(draft_, path);
  draft_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path.parent_path());
  file.write(bytes);
  file.commit(path);
}

MappedFile::MappedFile(const fs::path& path) {
  refuse_folder(path);
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) refuse_unreadable(path);
  size_ = static_cast<size_t>(std::max<off_t>(0, ::lseek(descriptor, 0, SEEK_END)));
  if (size_ > 0) start_ = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const std::string error = last_error();
  ::close(descriptor);
  if (start_ == MAP_FAILED) fail("cannot map {}: {}", path.string(), error);
}

MappedFile::~MappedFile() {
  if (start_ != nullptr) ::munmap(start_, size_);
}

void MappedFile::release() const {
  if (start_ != nullptr) ::madvise(start_, size_, MADV_DONTNEED);
}

fs::path here_or_installed(const fs::path& path) {
  if (path.empty() || fs::exists(path)) return path;
  const fs::path installed = context().installed / path;
  return fs::exists(installed) ? installed : path;
}

std::string plain_name(const fs::path& path) {
  return (fs::absolute(path) / "").lexically_normal().parent_path().filename().string();
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  if (!fs::is_directory(folder)) return entries;
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.filename().string();
    if (!name.starts_with('.') && !name.starts_with("~$")) entries.push_back(entry);
  }
  std::ranges::sort(entries);
  return entries;
}

std::vector<fs::path> list_files(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files = list_folder(folder);
  std::erase_if(files, [&](const fs::path& file) {
    return lower(file.extension().string()) != extension || fs::is_directory(file);
  });
  return files;
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path cache_folder() {
  return environment("XDG_CACHE_HOME").value_or(fs::path(environment("HOME").value_or(".")) / ".cache");
}

}  // namespace miva
