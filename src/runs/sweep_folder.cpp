#include "runs/sweep_folder.h"

#include <algorithm>

#include "base/output.h"
#include "base/progress.h"
#include "runs/run_folder.h"
#include "runs/sweep_file.h"

namespace miva {
namespace {

fs::path not_a_run(fs::path out) {
  if (fs::exists(out / "provenance.json")) refuse("{} is a run; choose a new folder for --out", out.string());
  return out;
}

}  // namespace

SweepFolder::SweepFolder(const fs::path& out, std::vector<std::string> runs, bool overwrite)
    : out_(out), lock_(not_a_run(out)), runs_(std::move(runs)), path_(out) {
  refuse_read_only(out_ / "sweep.json");
  earlier_ = read_sweep(out_);
  const fs::path replacement = out_ / kReplacement;
  const bool is_pending = fs::exists(replacement / "sweep.json");
  if (is_pending && !overwrite && read_sweep(replacement)["replaces"] != runs_)
    refuse(
        "{} holds a stopped --overwrite of other runs; run that sweep again without --overwrite, or remove the folder",
        replacement.string());
  if (is_pending && overwrite && read_sweep(replacement).contains("replaces")) fs::remove_all(replacement);
  const bool replaces =
      overwrite ? std::ranges::any_of(runs_, [&](const std::string& run) { return is_there(out_ / run); }) : is_pending;
  if (!replaces) return;
  if (!is_pending && is_there(replacement) && !holds_nothing(replacement))
    refuse("{} is in the way; move it", replacement.string());
  path_ = replacement;
  for (const std::string& run : runs_) {
    if (fs::is_symlink(out_ / run))
      refuse("{} is a link to a run elsewhere, which would be replaced; remove the link", (out_ / run).string());
    const RunFolder may_be_replaced(out_ / run, RunFolder::Opening::kOverwrite);
  }
  if (!overwrite) {
    earlier_ = read_sweep(path_);
    return;
  }
  Json pending = earlier_;
  pending["replaces"] = runs_;
  write_json(path_ / "sweep.json", pending);
  note("the old runs stay in {} until all the new ones have finished; after a stop, carry on without --overwrite",
       out_.string());
}

Json SweepFolder::finish(const Json& points) const {
  Json merged = merge_sweeps(earlier_, points, /*retrained=*/path_ != out_);
  if (path_ != out_) {
    fs::remove(out_ / "sweep.json");
    for (const std::string& run : runs_)
      RunFolder(out_ / run, RunFolder::Opening::kOverwrite).replace_with(path_ / run);
  }
  write_json(out_ / "sweep.json", merged);
  if (path_ != out_) fs::remove_all(path_);
  return merged;
}

}  // namespace miva
