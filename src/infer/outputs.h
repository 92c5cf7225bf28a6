#pragma once

#include <span>
#include <vector>

#include "data/verdict.h"
#include "models/inputs/passages.h"

// From the network's tensors to verdicts.
namespace miva {

std::vector<Verdict> verdicts_of(const Outputs& outputs);  // without their reasons

// `explained` has a verdict for each line with the ledger's reasons. These get the probabilities, and what weighed
// most.
void complete_verdicts(const Outputs& outputs, std::span<const LineNotes> notes, const Passage& passage,
                       const Model& model, std::span<Verdict> explained);

std::vector<PlayerVerdict> judge_players(const StateTracker& tracker, const Seating& seating, const Model& model);

}  // namespace miva
