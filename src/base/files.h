#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/encoding.h"

namespace miva {

namespace fs = std::filesystem;

std::string read_bytes(const fs::path& path);  // refuses more than 1 GiB

std::string read_text(const fs::path& path, const Encoding& encoding = std::nullopt);

// Unlike fs::exists, it is true of a link that leads nowhere, so that an optional file is not taken for absent.
bool is_there(const fs::path& path);
void refuse_dead_link(const fs::path& path);

// Whether this is a draft or a lock of ours, which a killed process may leave.
bool is_leftover(const fs::path& file);
fs::path new_draft_name(const fs::path& folder);

// A file that appears whole at `commit` or not at all. Until then it is a hidden draft in `folder`.
class AtomicFile {
 public:
  explicit AtomicFile(const fs::path& folder);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  const fs::path& draft() const { return draft_; }
  void commit(const fs::path& path);  // as `move_over`; `path` must be on the folder's file system

 private:
  fs::path draft_;
  int descriptor_ = -1;
};

// Renames `from`. A file that it replaces passes on its mode, and a link is replaced, not written through.
void move_over(const fs::path& from, const fs::path& to);

// Writes one of our own files atomically, creating parent folders. For a file that the user names, see `OutputFile`.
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

// What `folder` holds, sorted by name. Hidden files and editors' locks are left out.
std::vector<fs::path> list_folder(const fs::path& folder);
// Of that, the files with this lower-case extension.
std::vector<fs::path> list_files(const fs::path& folder, std::string_view extension);

// `path` if it exists, or else the file of that name that was installed with the program, if there is one.
fs::path here_or_installed(const fs::path& path);

std::string plain_name(const fs::path& path);  // its last part, however it is written: "games" for "games/."

// An environment variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

// The user's cache: $XDG_CACHE_HOME, or ~/.cache.
fs::path cache_folder();

}  // namespace miva
