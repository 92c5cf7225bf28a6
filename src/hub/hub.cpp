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

Download download_model_file(const std::string& name, const Request& request, const fs::path& folder) {
  try {
    return download(request, folder);
  } catch (const DownloadError& error) {
    if (error.status() != 401 && error.status() != 403 && error.status() != 404) throw;
    refuse(
        "{}. Check the model's name ({}), set HF_TOKEN if it is private (it goes only over https), or name a local "
        "folder",
        error.what(), name);
  }
}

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
  const size_t at = model.find('@');
  const std::string name = model.substr(0, at);
  const std::string revision = at == std::string::npos ? "main" : model.substr(at + 1);
  const auto parts = split(name, "/");
  if (parts.size() > 2 || !std::ranges::all_of(parts, is_plain_name) || !is_plain_name(revision)) {
    refuse("{} is neither a folder nor a hub name like google/flan-t5-small", quote(model));
  }

  const fs::path cache = environment("HF_HUB_CACHE").value_or(hub_home() / "hub");
  const fs::path repository = cache / ("models--" + replace_all(name, "/", "--"));
  const fs::path reference = repository / "refs" / revision;
  // Once one file is cached, the others come from the same commit.
  std::string commit = fs::exists(reference) ? std::string(trim(read_text(reference))) : revision;
  if (fs::exists(repository / "snapshots" / commit / file)) return repository / "snapshots" / commit / file;

  const Request request = hub_request(name, commit, file);
  note("downloading {} of {}", file, name);
  Download got = download_model_file(name, request, cache);
  if (commit == revision && is_plain_name(got.headers["x-repo-commit"])) commit = got.headers["x-repo-commit"];
  fs::path path = repository / "snapshots" / commit / file;
  got.file->commit(path);
  if (commit != revision) write_file(reference, commit);
  return path;
}

}  // namespace miva
