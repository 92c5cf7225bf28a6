#include "models/line_vectors.h"

#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

#include "base/error.h"
#include "base/hub.h"
#include "base/progress.h"
#include "base/text.h"

namespace miva {
namespace {

int64_t key_of(const TokenText& text) {
  const std::string_view ids(reinterpret_cast<const char*>(text.ids.data()), text.ids.size() * sizeof(int));
  return static_cast<int64_t>(fingerprint(ids, fingerprint(std::to_string(text.context))));
}

}  // namespace

LineVectors::LineVectors(const Network& network, const Parameters& parameters, bool saves)
    : network_(&network), device_(parameters.device()), saves_(saves) {
  uint64_t print = fingerprint(device_.is_cpu() ? "" : "gpu");
  for (const auto& [name, value] : parameters.named()) {
    if (!name.starts_with("encoder.")) continue;
    const at::Tensor plain = value.cpu().contiguous();
    print = fingerprint({static_cast<const char*>(plain.const_data_ptr()), plain.nbytes()}, print);
  }
  path_ = cache_folder() / "miva" / "line-vectors" / fmt::format("v1-{:016x}.safetensors", print);
  if (!fs::exists(path_)) return;
  try {
    const NamedTensors stored = read_safetensors(path_);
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
    write_safetensors(path_, {{"keys", at::tensor(keys)}, {"vectors", at::stack(vectors)}});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "the line vectors were not cached: %s\n", error.what());
  }
}

at::Tensor LineVectors::of(const std::vector<TokenText>& texts) {
  const std::scoped_lock lock(mutex_);
  std::vector<TokenText> missing;
  std::ranges::copy_if(texts, std::back_inserter(missing),
                       [&](const TokenText& text) { return !known_.contains(key_of(text)); });
  if (!missing.empty()) {
    const c10::NoGradGuard no_gradients;
    const Packing packing = pack(missing);
    const Inputs inputs{
        .text = packing.text, .pooling = packing.pooling, .seats = at::tensor(std::vector<int64_t>(missing.size()))};
    const auto vectors = network_->encode(moved_to(inputs, device_)).cpu().unbind();
    for (size_t i = 0; i < missing.size(); ++i) known_.emplace(key_of(missing[i]), vectors[i]);
    grown_ = true;
  }
  std::vector<at::Tensor> vectors;
  vectors.reserve(texts.size());
  for (const TokenText& text : texts) vectors.push_back(known_.at(key_of(text)));
  return at::stack(vectors);
}

}  // namespace miva
