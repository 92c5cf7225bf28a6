#include "hub/hub.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "hub/keys.h"

namespace miva {
namespace {

fs::path hub_home() {
  if (const auto home = environment("HF_HOME")) return *home;
  return cache_folder() / "huggingface";
}

bool is_set(const char* name) {
  const std::string value = lower(environment(name).value_or(""));
  return value == "1" || value == "true" || value == "yes" || value == "on";
}

// Names and revisions become folder names, so they must not be able to leave the cache.
bool is_plain_name(std::string_view name) {
  return !name.empty() && name.front() != '.' && std::ranges::all_of(name, [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_' || c == '.';
  });
}

// A model on the hub, and its place in the cache.
class HubRepository {
 public:
  explicit HubRepository(const std::string& model)
      : name_(model.substr(0, model.find('@'))),
        revision_(name_ == model ? "main" : model.substr(name_.size() + 1)),
        cache_(environment("HF_HUB_CACHE").value_or(hub_home() / "hub")),
        folder_(cache_ / ("models--" + replace_all(name_, "/", "--"))) {
    const auto parts = split(name_, "/");
    if (parts.size() > 2 || !std::ranges::all_of(parts, is_plain_name) || !is_plain_name(revision_))
      refuse("{} is neither a folder nor a hub name like google/flan-t5-small", quote(model));
    // Once one file is cached, the others come from the same commit.
    commit_ = fs::exists(reference()) ? std::string(trim(read_text(reference()))) : revision_;
  }

  fs::path path(const std::string& file) const { return folder_ / "snapshots" / commit_ / file; }

  // An empty file here records that the model has no such file.
  fs::path absence_mark(const std::string& file) const { return folder_ / ".no_exist" / commit_ / file; }

  // Downloads it unless it is cached. Gives false if the model has no such file and it `may_lack` it.
  bool fetch(const std::string& file, bool may_lack) {
    if (fs::exists(path(file))) return true;
    if (may_lack && fs::exists(absence_mark(file))) return false;
    const Request request = hub_request(name_, commit_, file);
    note("{} {} of {}", may_lack ? "asking for" : "downloading", file, name_);
    try {
      Download got = download(request, cache_);
      if (commit_ == revision_ && is_plain_name(got.headers["x-repo-commit"])) commit_ = got.headers["x-repo-commit"];
      got.file->commit(path(file));
    } catch (const DownloadError& error) {
      if (may_lack && error.status() == 404) {
        write_file(absence_mark(file), "");
        return false;
      }
      if (error.status() != 401 && error.status() != 403 && error.status() != 404) throw;
      refuse(
          "{}. Check the model's name ({}), set HF_TOKEN if it is private (it goes only over https), or name a local "
          "folder",
          error.what(), name_);
    }
    if (commit_ != revision_) write_file(reference(), commit_);
    return true;
  }

 private:
  fs::path reference() const { return folder_ / "refs" / revision_; }

  std::string name_;
  std::string revision_;
  fs::path cache_;
  fs::path folder_;
  std::string commit_;
};

}  // namespace

Request hub_request(const std::string& repository, const std::string& revision, const std::string& file) {
  if (!context().may_download) {
    refuse("{} of {} is not on this machine, and only rank 0 downloads; set HF_HOME to a folder that all nodes share",
           file, repository);
  }
  if (is_set("HF_HUB_OFFLINE")) {
    refuse(
        "{} of {} is not on this machine and HF_HUB_OFFLINE is set; unset it, or run `miva prepare` where there is a "
        "network",
        file, repository);
  }
  std::string endpoint = environment("HF_ENDPOINT").value_or(kHub);
  while (endpoint.ends_with('/')) endpoint.pop_back();
  Request request;
  request.url = fmt::format("{}/{}/resolve/{}/{}", endpoint, repository, revision, percent_encode(file));
  if (!is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
    request.bearer_token =
        hub_key(parse_url(endpoint, "HF_ENDPOINT"), environment("HF_TOKEN_PATH").value_or(hub_home() / "token"));
  if (const auto seconds = parse_number(environment("HF_HUB_DOWNLOAD_TIMEOUT").value_or(""))) {
    request.stall_seconds = static_cast<long>(std::clamp(*seconds, 1.0, 30000.0));
  }
  return request;
}

fs::path model_file(const std::string& model, const std::string& file) {
  if (fs::is_directory(model)) {
    fs::path path = fs::path(model) / file;
    if (!fs::exists(path))
      refuse("the model folder {} has no {}; copy it there from the model's hub page", model, file);
    return path;
  }
  HubRepository repository(model);
  repository.fetch(file, /*may_lack=*/false);
  return repository.path(file);
}

std::optional<fs::path> find_model_file(const std::string& model, const std::vector<std::string>& files) {
  if (fs::is_directory(model)) {
    const auto found =
        std::ranges::find_if(files, [&](const std::string& file) { return is_there(fs::path(model) / file); });
    return found == files.end() ? std::nullopt : std::optional(model_file(model, *found));
  }
  HubRepository repository(model);
  // Another program may have filled the cache, without asking for those files that we would rather have.
  const auto is_cached = [&](const std::string& file) { return fs::exists(repository.path(file)); };
  const auto cached = std::ranges::find_if(files, is_cached);
  if (is_set("HF_HUB_OFFLINE") && cached != files.end()) return repository.path(*cached);
  for (const std::string& file : files) {
    if (repository.fetch(file, /*may_lack=*/true)) return repository.path(file);
  }
  return std::nullopt;
}

}  // namespace miva
