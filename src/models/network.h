#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/encoders/text_encoder.h"
#include "models/heads/heads.h"
#include "models/history/history.h"
#include "models/modality_embedding.h"

namespace miva {

constexpr const char* kEncoder = "encoder";  // its name in the network

// What the first half makes of some lines, and hands to the second.
struct Reading {
  at::Tensor vectors;  // [lines, encoder width]
  at::Tensor seats;    // [lines]
};

// The whole model, from tensors to tensors, in two halves: one reads the words, and one judges what was read beside the
// modalities. The ledger lies between them, in `StateTracker`. docs/architecture.md has the picture.
class Network : public Module {
 public:
  // `seed` is for PyTorch's own modules, which draw their weights as they are made. See `Module` for the rest.
  Network(const ModelSpec& spec, uint64_t seed);

  Reading read(const TextInputs& inputs, const Pass& pass = {}) const;

  // The next line, or lines, of a game. `memory` starts as `empty_memory()` and moves on past them.
  Outputs judge(const Reading& reading, const JudgeInputs& inputs, at::Tensor& memory, const Pass& pass = {}) const;
  at::Tensor empty_memory() const { return history_->empty_memory(); }

  // Both halves, for lines that start their game or passage and whose state is known beforehand.
  Outputs forward(const Inputs& inputs, const Pass& pass = {}) const;

  std::vector<std::string> lie_term_names() const;  // of `Outputs::lie_terms`
  at::Tensor lie_weights_squared() const;           // of the lie head's linear terms, for a ridge penalty

  TextEncoder& encoder() const { return *encoder_; }
  const std::vector<std::shared_ptr<ModalityEmbedding>>& embeddings() const { return embeddings_; }

  // The parameters that training may change. None gathers gradients until training asks it to.
  const NamedTensors& learnable() const { return learnable_; }

  at::Device device() const { return encoder_->words().device(); }
  void move_to(at::Device device);

 private:
  std::shared_ptr<TextEncoder> encoder_;
  std::shared_ptr<LayerNorm> text_norm_;
  std::shared_ptr<Linear> text_;
  std::vector<std::shared_ptr<ModalityEmbedding>> embeddings_;
  std::shared_ptr<Fusion> fusion_;
  std::shared_ptr<History> history_;
  std::shared_ptr<Heads> heads_;
  std::vector<std::string> fused_names_;
  NamedTensors learnable_;
};

}  // namespace miva
