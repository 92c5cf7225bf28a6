#include "models/inputs/inputs.h"

#include <algorithm>

namespace miva {
namespace {

NamedInputs only_defined(NamedInputs named) {
  std::erase_if(named, [](const auto& input) { return !input.second->defined(); });
  return named;
}

}  // namespace

std::vector<at::Tensor> HistoryInputs::split(const at::Tensor& lines) const {
  // An export is of one game, and a trace of the cut would fix its length.
  if (passage_lines.size() == 1) return {lines};
  return lines.split_with_sizes(passage_lines);
}

NamedInputs named_inputs(TextInputs& inputs) {
  return only_defined({{"token_ids", &inputs.tokens.ids},
                       {"token_positions", &inputs.tokens.positions},
                       {"token_lines", &inputs.tokens.texts},
                       {"token_shares", &inputs.tokens.shares},
                       {"seats", &inputs.seats},
                       {"vectors", &inputs.vectors},
                       {"tagger_visible", &inputs.context.visible},
                       {"tagger_relations", &inputs.context.relations},
                       {"tagger_hints", &inputs.hints}});
}

NamedInputs named_inputs(JudgeInputs& inputs) {
  NamedInputs named = {{"phrase_bins", &inputs.phrases.bins},     {"phrase_lines", &inputs.phrases.lines},
                       {"phrase_shares", &inputs.phrases.shares}, {"visible", &inputs.history.visible},
                       {"relations", &inputs.history.relations},  {"players", &inputs.players}};
  for (auto& [name, modality] : inputs.modalities) {
    named.emplace_back(name, &modality.values);
    named.emplace_back("has_" + name, &modality.present);
  }
  return only_defined(std::move(named));
}

NamedInputs named_inputs(Inputs& inputs) {
  NamedInputs named = named_inputs(inputs.text);
  std::ranges::move(named_inputs(inputs.judge), std::back_inserter(named));
  return named;
}

}  // namespace miva
