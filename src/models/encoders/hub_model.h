#pragma once

#include <map>
#include <string>

#include "base/json.h"
#include "models/formats/safetensors.h"

// The files of a model that transformers saved, on the hub or in a folder.
namespace miva {

struct HubConfig {
  Json json;
  std::string place;

  int integer(const std::string& key) const { return member_as<int>(json, key, place); }

  template <class T>
  T value_or(const std::string& key, T fallback) const {
    return member_or(json, key, std::move(fallback), place);
  }

  // Our name for the activation under `key`. Refuses one that we lack.
  std::string activation(const std::string& key, const std::string& fallback) const;
};

// Its tensors, whichever task's head they were saved with. A shard is downloaded and read when it is first needed.
class HubWeights {
 public:
  explicit HubWeights(std::string model);

  bool has(const std::string& name) const { return !stored_name(name).empty(); }
  at::Tensor operator[](const std::string& name);  // in float32
  const fs::path& file() const { return file_; }   // the only one, or the shards' index

 private:
  std::string stored_name(const std::string& name) const;

  std::string model_;
  fs::path file_;
  std::map<std::string, std::string> shards_;  // the file of each tensor
  NamedTensors tensors_;
};

}  // namespace miva
