#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miva {

namespace fs = std::filesystem;

std::string read_bytes(const fs::path& path);  // refuses more than 1 GiB

// The file as UTF-8, whichever way it was saved (see `to_utf8`).
std::string read_text(const fs::path& path);

// A file that appears whole at `commit` or not at all. Until then it is a hidden draft in `folder`.
class AtomicFile {
 public:
  explicit AtomicFile(const fs::path& folder);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  const fs::path& draft() const { return draft_; }
  void commit(const fs::path& path);  // `path` must be on the folder's file system

 private:
  fs::path draft_;
  int descriptor_ = -1;
};

// Writes atomically, creating parent folders. A device or pipe such as /dev/stdout is written in place.
void write_file(const fs::path& path, std::string_view bytes);

// A read-only view of a file, of which only the parts that are touched take memory.
class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  void release() const;  // gives that memory back; the bytes can still be read
  std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  size_t size_ = 0;
};

// The files of `folder` with this lower-case extension, sorted by name. Hidden files and editors' locks are left out.
std::vector<fs::path> list_files(const fs::path& folder, std::string_view extension);

// `path` if it exists, or else the file of that name that was installed with the program, if there is one.
fs::path here_or_installed(const fs::path& path);

// An environment variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

}  // namespace miva
