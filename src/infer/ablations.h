#pragma once

#include <map>
#include <string>
#include <vector>

#include "infer/predictor.h"

namespace miva {

// For each modality that the model has and these games give it, the verdicts on all their lines without that one.
// The words are read once, and judged again for each.
std::map<std::string, std::vector<Verdict>> predict_without_each_modality(const Predictor& predictor,
                                                                          const std::vector<Game>& games);

}  // namespace miva
