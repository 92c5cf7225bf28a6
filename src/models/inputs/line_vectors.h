#pragma once

#include <mutex>
#include <unordered_map>

#include "models/inputs/packing.h"
#include "models/network.h"

namespace miva {

struct Model;

// Remembers what a frozen encoder makes of each text, in the user's cache folder, so that runs which differ only above
// the encoder take seconds. The file is named after the encoder's config and weights, and is safe to delete.
class LineVectors {
 public:
  explicit LineVectors(const Model& model, bool saves = true);
  ~LineVectors();  // saves what is new
  LineVectors(const LineVectors&) = delete;
  LineVectors& operator=(const LineVectors&) = delete;

  at::Tensor of(const std::vector<TokenText>& texts);  // [texts, encoder width], on the CPU

 private:
  const Network* network_;
  at::Device device_;
  bool saves_;
  fs::path path_;
  std::mutex mutex_;
  std::unordered_map<int64_t, at::Tensor> known_;
  bool grown_ = false;
};

}  // namespace miva
