#pragma once

#include <optional>

#include "models/encoders/encoder.h"
#include "models/history/history.h"

namespace miva {

// Numbers that a line may lack.
struct Masked {
  at::Tensor values;   // [lines, width]
  at::Tensor present;  // [lines], boolean
};

// The hashed words and pairs of words of all the lines, one after another. Each is [phrases].
struct Phrases {
  at::Tensor bins;
  at::Tensor lines;
  at::Tensor shares;  // such that each line's bag has a length of 1
};

// Some lines of one or more games. `make_inputs` builds them.
struct Inputs {
  PackedText text;
  at::Tensor pooling;  // [rows, tokens]: a token's share in its line's vector; 0 for context and padding
  at::Tensor seats;    // [lines]
  at::Tensor state;    // [lines, state width]
  Phrases phrases;
  Masked clock;
  Masked face;
  Masked body;
  Masked numbers;
  Reach reach;
  at::Tensor vectors;  // [lines, encoder width], in place of running the encoder; usually undefined
};

// Each tensor of `inputs` that is defined, by the name that an export knows it by.
std::vector<std::pair<std::string, at::Tensor*>> named_inputs(Inputs& inputs);
Inputs moved_to(Inputs inputs, at::Device device);  // without waiting, if they are pinned

struct Outputs {
  at::Tensor veracity;    // [lines, classes], log-probabilities
  at::Tensor strategies;  // [lines, strategies], logits
  at::Tensor teams;       // [lines, teams], logits of the speaker's team, for the auxiliary loss
  at::Tensor lie_parts;   // [lines, parts], which add up to the log-odds that a claim is a lie
};

// The names of `Outputs::lie_parts`.
std::vector<std::string> lie_part_names(const ModelSpec& spec);

// The whole model, from tensors to tensors. docs/architecture.md has the picture.
class Network {
 public:
  Network(Parameters& parameters, const ModelSpec& spec);

  // Lines that start their game or passage.
  Outputs forward(const Inputs& inputs, const Pass& pass = {}) const;

  // The next line, or lines, of a game. `memory` starts as `empty_memory()` and moves on past them.
  Outputs step(const Inputs& inputs, at::Tensor& memory, const Pass& pass = {}) const;
  at::Tensor empty_memory() const { return history_.empty_memory(); }

  at::Tensor encode(const Inputs& inputs, const Pass& pass = {}) const;  // [lines, encoder width]

  const Encoder& encoder() const { return encoder_; }

  // The sum of the squared weights that the lie head gives to words and state, for a ridge penalty.
  at::Tensor lie_weights_squared() const;

 private:
  // The text decides how much of another source's embedding is added to it.
  class Gate {
   public:
    Gate(Parameters& parameters, const std::string& name, int width) : gate_(parameters, name, 2 * width, width) {}
    at::Tensor operator()(const at::Tensor& text, const at::Tensor& other) const;

   private:
    Linear gate_;
  };

  // Face, body or a corpus's own numbers, standardised by the training games' mean and deviation.
  struct Sight {
    at::Tensor mean;
    at::Tensor deviation;
    Linear embed;
    Gate gate;
    Linear lie;
  };

  struct State {
    at::Tensor seats;
    Linear claims;
    Linear clock;
    Gate gate;
    std::vector<int64_t> widths;  // of the state's parts
    std::vector<Linear> lies;
  };

  struct Fused {
    at::Tensor lines;                   // [lines, width]
    std::vector<at::Tensor> lie_parts;  // each [lines, 1]
  };

  static std::optional<Sight> make_sight(Parameters& parameters, const std::string& name, int features, int width);
  Fused fuse(const at::Tensor& text, const Inputs& inputs, const Pass& pass) const;
  at::Tensor veracity(const at::Tensor& lines, const at::Tensor& lie) const;

  bool has_neutral_;
  bool deep_lie_;
  Encoder encoder_;
  Norm text_norm_;
  Linear text_;
  std::optional<State> state_;
  std::optional<Sight> face_;
  std::optional<Sight> body_;
  std::optional<Sight> numbers_;
  History history_;
  Norm norm_;
  Linear claim_;
  Linear lie_;
  at::Tensor lie_words_;  // [kPhraseBins]
  Linear strategies_;
  Linear teams_;
};

}  // namespace miva
