#include "runs/run_folder.h"

#include <fmt/ranges.h>

#include <array>
#include <regex>

#include "base/output.h"
#include "runs/provenance.h"

namespace miva {
namespace {

constexpr Format kLogFormat{"miva-log", 1};
constexpr Format kSummaryFormat{"miva-summary", 1};

// The summary is last, since it marks a finished run.
constexpr std::array kRunFiles = {"checkpoints",     "tensorboard",         "metrics.jsonl", "tokenizer.model",
                                  "tokenizer.json",  "weights.safetensors", "model.json",    "config.json",
                                  "provenance.json", "MODEL_CARD.md",       "summary.json"};

Json with_header(const Format& format, const Json& content) {
  Json json = format_header(format);
  json.update(content);
  return json;
}

fs::path not_a_file(fs::path path) {
  refuse_dead_link(path);
  if (fs::exists(path) && !fs::is_directory(path))
    refuse("{} exists and is not a run; choose a new folder for --out", path.string());
  return path;
}

// Other tools write files of the same names.
bool is_file_of(const Format& format, const fs::path& path) {
  if (!fs::is_regular_file(path)) return false;
  const Json json = Json::parse(read_bytes(path), nullptr, /*allow_exceptions=*/false);
  if (!json.is_object() || json.value("format", Json()) != format.name) return false;
  check_format(json, format, path.string());
  return true;
}

bool holds_run(const fs::path& folder) { return is_file_of(kProvenanceFormat, folder / "provenance.json"); }

// All of checkpoints/ or tensorboard/ that we did not write.
void move_users_files(const fs::path& from, const fs::path& to) {
  if (!fs::is_directory(fs::symlink_status(from))) return;
  static const std::regex ours(R"(step-\d+\.safetensors|events\.out\.tfevents\..*\.miva)");
  for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(from), {})) {
    if (!std::regex_match(path.filename().string(), ours)) fs::rename(path, to / path.filename());
  }
}

// As in a copy that was made with links. One to a scratch disk is fine.
void refuse_links_into_other_runs(const fs::path& run) {
  for (const char* name : {"checkpoints", "tensorboard"}) {
    if (fs::is_symlink(run / name) && holds_run(fs::weakly_canonical(run / name).parent_path()))
      refuse("{} is a link into another run, which resuming would change; put a copy in its place",
             (run / name).string());
  }
}

}  // namespace

RunFolder::RunFolder(fs::path out, Opening opening) : out_(std::move(out)), lock_(not_a_file(out_)), path_(out_) {
  const bool is_empty = holds_nothing(out_);
  if (!is_empty && !holds_run(out_)) refuse("{} exists and is not a run; choose a new folder for --out", out_.string());
  if (!is_empty && opening == Opening::kNew) {
    refuse(
        "{} already holds a run; choose another --out, add --resume to carry it on, or add --overwrite to replace it",
        out_.string());
  }
  lock_.remove_drafts();
  const fs::path replacement = out_ / kReplacement;
  if (fs::is_symlink(replacement)) refuse("{} is a link, and in the way; remove it", replacement.string());
  if (is_file_of(kSummaryFormat, replacement / "summary.json")) replace_with(replacement);
  if (opening == Opening::kOverwrite ? !is_empty : holds_run(replacement)) path_ = replacement;
  if (fs::exists(path_) && !holds_nothing(path_) && !holds_run(path_))
    refuse("{} is in the way; move it", path_.string());
  if (summary() && opening == Opening::kResume) return;

  refuse_read_only(out_);
  for (const char* name : kRunFiles) refuse_read_only(out_ / name);

  refuse_links_into_other_runs(path_);
}

void RunFolder::start(const Config& config, const Json& provenance) const {
  for (const char* name : kRunFiles) {
    if (name != std::string_view("provenance.json")) fs::remove_all(path_ / name);
  }
  write_json(path_ / "provenance.json", provenance);
  write_json(path_ / "config.json", config_json(config));
}

void RunFolder::write_log(const Json& records) const {
  std::string log;
  for (const Json& record : records) log += json_text(with_header(kLogFormat, record), -1);
  write_file(path_ / "metrics.jsonl", log);
}

void RunFolder::finish(const Json& summary, const std::string& card) const {
  write_file(path_ / "MODEL_CARD.md", card);
  write_json(path_ / "summary.json", with_header(kSummaryFormat, summary));
  if (path_ != out_) replace_with(path_);
}

void RunFolder::replace_with(const fs::path& finished) const {
  fs::remove(out_ / "summary.json");
  // The old run may have the other kind of tokenizer.
  if (is_there(finished / "tokenizer.model")) fs::remove(out_ / "tokenizer.json");
  if (is_there(finished / "tokenizer.json")) fs::remove(out_ / "tokenizer.model");
  for (const char* name : kRunFiles) {
    if (!is_there(finished / name)) continue;
    if (fs::is_directory(finished / name)) {
      move_users_files(out_ / name, finished / name);
      fs::remove_all(out_ / name);
    }
    move_over(finished / name, out_ / name);
  }
  std::error_code holds_something_else;
  fs::remove(finished, holds_something_else);
}

std::optional<Json> RunFolder::summary() const {
  const fs::path path = path_ / "summary.json";
  if (!fs::exists(path)) return std::nullopt;
  Json json = read_json(path);
  check_format(json, kSummaryFormat, path.string());
  return json;
}

void refuse_changes(std::vector<std::string> changes, const fs::path& run) {
  constexpr size_t kMostNamed = 5;
  if (changes.empty()) return;
  if (changes.size() > kMostNamed) {
    changes[kMostNamed] = fmt::format("and {} more", changes.size() - kMostNamed);
    changes.resize(kMostNamed + 1);
  }
  refuse("{} cannot be resumed: {}. Undo that, train into another --out, or start again with --overwrite", run.string(),
         fmt::join(changes, "; "));
}

void refuse_other_config(const Config& stored, const Config& given, const fs::path& run) {
  refuse_changes(json_differences(recipe_json(given), recipe_json(stored)), run);
}

}  // namespace miva
