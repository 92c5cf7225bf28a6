#pragma once

#include "base/output.h"
#include "infer/predictor.h"

namespace miva {

// What the network makes of each line on its way to a verdict, with a row for each of the predictions.
struct Vectors {
  std::string name;  // "line", "fused" or "history"
  int64_t width = 0;
  std::string bytes;  // float32
};

void refuse_unless_has_vectors(const ModelSpec& spec);
std::vector<Vectors> vectors_of(const Predictor& predictor, const std::vector<Game>& games);

std::string vectors_file(const std::vector<Vectors>& vectors, Track track);  // safetensors
extern const OutputKind kVectorsFile;

}  // namespace miva
