#include "infer/vectors.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include "base/error.h"
#include "base/safetensors_index.h"
#include "eval/predictions.h"
#include "models/inputs/whole_game.h"
#include "models/model.h"
#include "models/side_by_side.h"

namespace miva {
namespace {

constexpr const char* kVectorsFormat = "miva-vectors";

// [lines, the three widths]
at::Tensor side_by_side_vectors(const Game& game, const Model& model) {
  const c10::NoGradGuard no_gradients;
  WholeGame whole(game, model);
  const Reading reading = whole.read();
  whole.keep_ledger(reading);
  Memory memory = model.network->empty_memory();
  std::vector<at::Tensor> rows;
  for (const Passage& passage : cut_into_passages(whole.lines())) {
    const Reading read = reading.slice(passage.begin, passage.end);
    const Outputs outputs = judge_passage(passage, read, model, memory);
    rows.push_back(at::cat({read.vectors, outputs.fused.cpu(), outputs.history.cpu()}, 1));
  }
  return at::cat(rows);
}

}  // namespace

constexpr OutputKind kVectorsFile{"a file of vectors", [](std::string_view bytes) {
                                    return bytes.substr(0, 1024).find(kVectorsFormat) != std::string_view::npos;
                                  }};

void refuse_unless_has_vectors(const ModelSpec& spec) {
  if (spec.options.linear) refuse("a linear model has no vectors; use one with an encoder");
}

std::vector<Vectors> vectors_of(const Predictor& predictor, const std::vector<Game>& games) {
  const Model& model = predictor.model();
  refuse_unless_has_vectors(model.spec);
  std::vector<at::Tensor> by_game(games.size());
  for_each_game(model, games.size(), [&](size_t game) { by_game[game] = side_by_side_vectors(games[game], model); });
  const std::vector<size_t> order = row_order(games);
  const at::Tensor all = at::cat(by_game).index_select(0, at::tensor(std::vector<int64_t>(order.begin(), order.end())));
  std::vector<Vectors> vectors = {
      {"line", model.spec.encoder.width}, {"fused", model.spec.options.width}, {"history", model.spec.options.width}};
  for (int64_t start = 0; auto& [name, width, bytes] : vectors) {
    const at::Tensor own = all.narrow(1, std::exchange(start, start + width), width).contiguous();
    bytes.assign(static_cast<const char*>(own.const_data_ptr()), own.nbytes());
  }
  return vectors;
}

std::string vectors_file(const std::vector<Vectors>& vectors, Track track) {
  std::vector<std::pair<std::string, StoredTensor>> tensors;
  tensors.reserve(vectors.size());
  for (const auto& [name, width, bytes] : vectors)
    tensors.emplace_back(name, StoredTensor{"F32", {std::ssize(bytes) / width / int64_t{sizeof(float)}, width}});
  std::string file =
      safetensors_header(tensors, {{"miva", kVectorsFormat}, {"version", "1"}, {"track", track_name(track)}});
  for (const Vectors& each : vectors) file += each.bytes;
  return file;
}

}  // namespace miva
