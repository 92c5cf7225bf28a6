#include "base/output.h"

#include <algorithm>
#include <fstream>

#include "base/error.h"

namespace miva {
namespace {

fs::path end_of_links(const fs::path& named) {
  constexpr int kMostLinks = 40;
  fs::path path = named.has_filename() ? named : named.parent_path();
  for (int links = 0;; ++links) {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(path, error);
    if (links > kMostLinks) error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    if (error && status.type() != fs::file_type::not_found)
      refuse("cannot write {}: {}; choose another name", named.string(), error.message());
    if (!fs::is_symlink(status)) return path;
    path = path.parent_path() / fs::read_symlink(path);
  }
}

// The folder itself, or the nearest above it that exists. Refuses it if nothing can be written there.
fs::path writable_start_of(fs::path folder) {
  while (!folder.empty() && !fs::exists(folder)) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  refuse_read_only(folder);
  const AtomicFile trial(folder);
  return folder;
}

fs::path new_or_empty(const fs::path& named) {
  const fs::path target = end_of_links(named);
  if (fs::is_directory(target) && !holds_nothing(target))
    refuse("{} already exists and is never replaced; choose a new folder", named.string());
  return named;
}

}  // namespace

void refuse_read_only(const fs::path& path) {
  constexpr auto kWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if (fs::exists(path) && (fs::status(path).permissions() & kWrite) == fs::perms::none)
    refuse("{} is read-only; choose another place for the output, or make it writable", path.string());
}

bool holds_nothing(const fs::path& folder) { return std::all_of(fs::directory_iterator(folder), {}, is_leftover); }

OutputFile::OutputFile(fs::path named, OutputKind kind, const std::vector<fs::path>& inputs)
    : named_(std::move(named)), kind_(kind), target_(end_of_links(named_)) {
  if (is_stream()) return;
  if (!named_.has_filename() || fs::is_directory(target_)) refuse("{} is a folder; name a file", named_.string());
  for (const fs::path& input : inputs) {
    if (std::error_code absent; fs::equivalent(target_, input, absent))
      refuse("{} is one of this command's inputs; choose another file for the output", named_.string());
  }
  refuse_foreign_file();
  writable_start_of(target_.parent_path());
}

bool OutputFile::is_stream() const {
  // The shell may have sent standard output to a file, and has then settled what becomes of that.
  const std::string name = named_.string();
  return name == "/dev/stdout" || name.starts_with("/dev/fd/") || fs::is_character_file(named_) || fs::is_fifo(named_);
}

void OutputFile::refuse_foreign_file() const {
  if (!fs::exists(target_)) return;
  if (!fs::is_regular_file(target_) || (!fs::is_empty(target_) && !kind_.is_ours(MappedFile(target_).bytes()))) {
    refuse("{} exists and is not {} that miva may replace; choose another file, or remove this one", named_.string(),
           kind_.name);
  }
  refuse_read_only(target_);
}

void OutputFile::write(std::string_view bytes) const {
  if (is_stream()) {
    if (!(std::ofstream(named_, std::ios::binary | std::ios::app) << bytes << std::flush))
      fail("cannot write {}: {}", named_.string(), std::generic_category().message(errno));
    return;
  }
  refuse_foreign_file();  // the work may have taken hours
  write_file(target_, bytes);
}

void OutputFile::take(const fs::path& draft) const {
  refuse_foreign_file();
  move_over(draft, target_);
}

OutputFolder::OutputFolder(const fs::path& named) : OutputFolder(new_or_empty(named), {}) {}

OutputFolder::OutputFolder(const fs::path& named, std::vector<std::string> ours)
    : target_(end_of_links(named)), ours_(std::move(ours)) {
  if (fs::exists(target_) && !fs::is_directory(target_))
    refuse("{} exists and is not a folder; choose another name", named.string());
  for (const std::string& name : ours_) refuse_read_only(target_ / name);
  // Inside the target if that exists, since it may be a mount point or someone's working folder.
  draft_ = new_draft_name(writable_start_of(target_));
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(draft_, ignored);
}

void OutputFolder::commit() const {
  if (!fs::exists(target_)) {
    if (target_.has_parent_path()) fs::create_directories(target_.parent_path());
    move_over(draft_, target_);
    return;
  }
  std::vector<fs::path> names;
  for (const fs::path& path : fs::directory_iterator(draft_)) names.push_back(path.filename());
  for (const fs::path& name : names) {
    if (is_there(target_ / name) && std::ranges::count(ours_, name.string()) == 0)
      refuse("{} exists and miva did not write it; move it away, or choose another output", (target_ / name).string());
  }
  for (const fs::path& name : names) move_over(draft_ / name, target_ / name);
  for (const std::string& name : ours_) {
    if (std::ranges::count(names, fs::path(name)) == 0) fs::remove(target_ / name);
  }
}

}  // namespace miva
