#pragma once

#include "models/formats/safetensors.h"
#include "support/process.h"

namespace miva {

std::vector<fs::path> checkpoints_of(const fs::path& run);  // oldest first

// A fingerprint of the model, the log and the last optimizer state, to tell whether two runs are the same in every bit.
uint64_t results_of(const fs::path& run);

// Settings for a run of one step over all the games, without dropout or clipping.
Words one_step();

// The largest difference between the gradients of two such runs, which AdamW's first mean holds a tenth of.
double gradient_difference(const fs::path& a, const fs::path& b);

double dev_macro_f1(const fs::path& run);

}  // namespace miva
