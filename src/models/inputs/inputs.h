#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

// The tensors that the network takes, for some lines of one or more games. passages.h builds them.
namespace miva {

// Several texts share each row, so that little padding is computed. Each is [rows, tokens].
struct PackedText {
  at::Tensor ids;        // negative for a seat
  at::Tensor positions;  // within the token's own text
  at::Tensor texts;      // which line's text; a token attends only to tokens with the same number
  at::Tensor shares;     // the token's share in its line's vector; 0 for context and padding
};

struct ModalityInput {
  at::Tensor values;   // [lines, its width]
  at::Tensor present;  // [lines], boolean; undefined for a modality that every line has
};

// The hashed words and pairs of words of all the lines, one after another. Each is [phrases].
struct Phrases {
  at::Tensor bins;
  at::Tensor lines;
  at::Tensor shares;  // such that each line's bag has a length of 1
};

// How a line relates to an earlier one: the same speaker, it named this speaker, this line names its speaker.
constexpr int kRelations = 3;

// Which lines come before each line. The last of a window is the line itself.
struct HistoryInputs {
  at::Tensor visible;    // [lines, window], boolean
  at::Tensor relations;  // [lines, window, kRelations]
  std::vector<int64_t> passage_lines;

  // A training batch holds passages of several games, one after another. This cuts [lines, ...] into them.
  std::vector<at::Tensor> split(const at::Tensor& lines) const;
};

constexpr int kTaggerWindow = 5;  // the line, and the four before it

// For the half of the network that reads.
struct TextInputs {
  PackedText tokens;
  at::Tensor seats;       // [lines], of the speakers
  at::Tensor vectors;     // [lines, encoder width], in place of running a frozen encoder; usually undefined
  HistoryInputs context;  // for the tagger, which is not run without it
  at::Tensor hints;       // [lines, its scores]: 1 for those that the rules would set
};

// For the half that judges.
struct JudgeInputs {
  std::map<std::string, ModalityInput> modalities;
  Phrases phrases;
  HistoryInputs history;
  at::Tensor players;  // [players, their features], for a verdict on each; may be undefined
};

struct Inputs {
  TextInputs text;
  JudgeInputs judge;
};

// Each tensor that is defined, by the name that an export knows it by.
using NamedInputs = std::vector<std::pair<std::string, at::Tensor*>>;
NamedInputs named_inputs(TextInputs& inputs);
NamedInputs named_inputs(JudgeInputs& inputs);
NamedInputs named_inputs(Inputs& inputs);

// Without waiting, if they are pinned.
template <class AnyInputs>
AnyInputs moved_to(AnyInputs inputs, at::Device device) {
  for (const auto& [name, tensor] : named_inputs(inputs))
    *tensor = tensor->to(device, tensor->scalar_type(), /*non_blocking=*/true);
  return inputs;
}

}  // namespace miva
