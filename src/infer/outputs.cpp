#include "infer/outputs.h"

namespace miva {

Reading read_passage(const Passage& passage, const Model& model) {
  const at::Device device = model.network->device();
  return model.network->read(moved_to(make_text_inputs({&passage, 1}, model, /*one_row=*/device.is_cpu()), device));
}

Outputs judge_passage(const Passage& passage, const Reading& reading, const Model& model, at::Tensor& memory) {
  const JudgeInputs inputs = moved_to(make_judge_inputs({&passage, 1}, model.spec), model.network->device());
  return model.network->judge(reading, inputs, memory);
}

std::vector<std::vector<double>> rows_of(const at::Tensor& matrix) {
  const at::Tensor plain = matrix.cpu().contiguous();
  std::vector<std::vector<double>> rows;
  for (int64_t i = 0; i < plain.size(0); ++i) {
    const float* start = plain.const_data_ptr<float>() + (i * plain.size(1));
    rows.emplace_back(start, start + plain.size(1));
  }
  return rows;
}

std::vector<Verdict> verdicts_of(const Outputs& outputs) {
  const auto veracity = rows_of(outputs.veracity.exp());
  const auto strategies = rows_of(outputs.strategies.sigmoid());
  std::vector<Verdict> verdicts;
  verdicts.reserve(veracity.size());
  for (size_t i = 0; i < veracity.size(); ++i) verdicts.push_back({veracity[i], strategies[i]});
  return verdicts;
}

}  // namespace miva
