#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "hub/http.h"

namespace miva {

// A request for a file of a Hugging Face repository, such as "google/flan-t5-small" or "datasets/owner/name".
// Honours HF_ENDPOINT, HF_TOKEN, HF_TOKEN_PATH, HF_HUB_DOWNLOAD_TIMEOUT and HF_HUB_OFFLINE.
Request hub_request(const std::string& repository, const std::string& revision, const std::string& file);

// The local path of a model's file. `model` is a folder, or a hub name with an optional "@revision".
// Downloads go to the cache that Python's hub client uses (HF_HUB_CACHE, HF_HOME), in its layout, so both share them.
fs::path model_file(const std::string& model, const std::string& file);

// The same for the first of `files` that the model has, if it has any.
std::optional<fs::path> find_model_file(const std::string& model, const std::vector<std::string>& files);

}  // namespace miva
