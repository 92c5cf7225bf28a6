#include "models/inputs/line_vectors.h"

#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>
#include <fmt/ranges.h>

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"
#include "base/progress.h"
#include "base/text.h"
#include "models/model.h"

namespace miva {
namespace {

at::Tensor digest_tensor(const NamedTensors& tensors) {
  return at::tensor(static_cast<int64_t>(fingerprint(weights_digest(tensors))));
}

int64_t key_of(const TokenText& text) {
  const std::string_view ids(reinterpret_cast<const char*>(text.ids.data()), text.ids.size() * sizeof(int));
  return static_cast<int64_t>(fingerprint(ids, fingerprint(fmt::format("{} {}", text.context, text.later_parts))));
}

}  // namespace

LineVectors::LineVectors(const Model& model, bool saves)
    : network_(model.network.get()), device_(network_->device()), saves_(saves) {
  const NamedTensors weights = stored_tensors(*network_->encoder());
  Digest encoder;
  encoder.add(device_.is_cpu() ? "cpu" : "gpu")
      .add(json_text(Fields::write_all(model.spec.encoder)))
      .add(weights_digest(weights));
  path_ = cache_folder() / "miva" / "line-vectors" / fmt::format("v2-{}.safetensors", encoder.hex());
  if (!fs::exists(path_)) return;
  try {
    NamedTensors stored = read_safetensors(path_);
    const auto digest = stored.extract("digest");
    if (digest.empty() || !digest.mapped().equal(digest_tensor(stored))) refuse("its digest is wrong");
    const auto vectors = stored.at("vectors").unbind();
    for (size_t i = 0; i < vectors.size(); ++i) known_[stored.at("keys").const_data_ptr<int64_t>()[i]] = vectors[i];
  } catch (const InputError&) {
    note("{} is damaged, and is made again", path_.string());
  }
}

LineVectors::~LineVectors() {
  try {
    if (!grown_ || !saves_) return;
    std::vector<int64_t> keys;
    std::vector<at::Tensor> vectors;
    for (const auto& [key, vector] : known_) {
      keys.push_back(key);
      vectors.push_back(vector);
    }
    NamedTensors stored = {{"keys", at::tensor(keys)}, {"vectors", at::stack(vectors)}};
    stored.emplace("digest", digest_tensor(stored));
    write_safetensors(path_, stored);
  } catch (const std::exception& error) {
    note("the line vectors were not cached: {}", error.what());
  }
}

at::Tensor LineVectors::of(const std::vector<TokenText>& texts) {
  const std::scoped_lock lock(mutex_);
  std::vector<TokenText> missing;
  std::ranges::copy_if(texts, std::back_inserter(missing),
                       [&](const TokenText& text) { return !known_.contains(key_of(text)); });
  if (!missing.empty()) {
    const c10::NoGradGuard no_gradients;
    const TextInputs inputs{.tokens = pack(missing), .seats = at::zeros({std::ssize(missing)}, at::kLong)};
    at::Tensor no_memory;
    const auto vectors = network_->read(moved_to(inputs, device_), no_memory).vectors.cpu().unbind();
    for (size_t i = 0; i < missing.size(); ++i) known_.emplace(key_of(missing[i]), vectors[i]);
    grown_ = true;
  }
  std::vector<at::Tensor> vectors;
  vectors.reserve(texts.size());
  for (const TokenText& text : texts) vectors.push_back(known_.at(key_of(text)));
  return at::stack(vectors);
}

}  // namespace miva
