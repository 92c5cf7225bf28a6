#pragma once

#include <vector>

#include "data/verdict.h"
#include "models/inputs/passages.h"

// The network's two halves on one passage, as prediction runs them.
namespace miva {

constexpr size_t kLinesAtOnce = 32;  // so that memory does not grow with the game

Reading read_passage(const Passage& passage, const Model& model);
Outputs judge_passage(const Passage& passage, const Reading& reading, const Model& model, at::Tensor& memory);

std::vector<Verdict> verdicts_of(const Outputs& outputs);  // without their reasoning
std::vector<std::vector<double>> rows_of(const at::Tensor& matrix);

}  // namespace miva
