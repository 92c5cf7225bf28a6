#include "models/history/history.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/logspace.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <fmt/format.h>

#include <cmath>

namespace miva {
namespace {

// A bias must move by several units to matter, which at the weights' learning rate would take longer than a run.
constexpr double kBiasScale = 8;

}  // namespace

History::History(Parameters& parameters, const ModelOptions& options)
    : options_(options),
      // From the start, the first head looks at the last line or two and the last head at the whole window.
      recency_(parameters.add_constant("fusion.history.recency", at::logspace(0, -6, options.heads, 2).unsqueeze(1) *
                                                                     at::arange(1 - options.window, 1))),
      empty_memory_(parameters.add_constant(
          "fusion.history.empty", at::zeros({options.history_layers, options.window - 1, 2L * options.width}))) {
  const int width = options.width;
  for (int layer = 0; layer < options.history_layers; ++layer) {
    const std::string name = fmt::format("fusion.history.{}.", layer);
    blocks_.push_back({.attention_norm = {parameters, name + "attention_norm", width},
                       .query = {parameters, name + "query", width, width},
                       .key_value = {parameters, name + "key_value", width, 2 * width},
                       .attended = {parameters, name + "attended", width, width},
                       .feed_norm = {parameters, name + "feed_norm", width},
                       .up = {parameters, name + "up", width, 2 * width},
                       .down = {parameters, name + "down", 2 * width, width},
                       .distance_bias = parameters.add(name + "distance_bias", {options.heads, options.window}, {}),
                       .relation_bias = parameters.add(name + "relation_bias", {kRelations, options.heads}, {})});
  }
}

// queries: [lines, width]; keys_values: [window - 1 + lines, 2 * width]
at::Tensor History::attend(const Block& block, const at::Tensor& queries, const at::Tensor& keys_values,
                           const Reach& reach) const {
  const int head_width = options_.width / options_.heads;
  // Each is [lines, heads, head_width, window].
  const auto windows =
      keys_values.unflatten(1, {2L * options_.heads, head_width}).unfold(0, options_.window, 1).chunk(2, 1);
  const at::Tensor fit =
      (queries.unflatten(1, {options_.heads, head_width, 1}) * windows[0]).sum(2) / std::sqrt(head_width);
  const at::Tensor bias = block.distance_bias + reach.relations.matmul(block.relation_bias).transpose(1, 2);
  const at::Tensor scores =
      (fit + recency_ + bias * kBiasScale).masked_fill(reach.visible.logical_not().unsqueeze(1), -INFINITY);
  return block.attended((scores.softmax(-1).unsqueeze(2) * windows[1]).sum(3).flatten(1));
}

at::Tensor History::operator()(at::Tensor lines, const Reach& reach, at::Tensor& memory, const Pass& pass) const {
  std::vector<at::Tensor> kept;
  for (const Block& block : blocks_) {
    const at::Tensor normal = block.attention_norm(lines);
    const at::Tensor keys_values = at::cat({memory[static_cast<int64_t>(kept.size())], block.key_value(normal)});
    kept.push_back(keys_values.slice(0, 1 - options_.window));
    lines = lines + drop(attend(block, block.query(normal), keys_values, reach), pass.dropout, pass);
    lines = lines + drop(block.down(at::gelu(block.up(block.feed_norm(lines)))), pass.dropout, pass);
  }
  if (!kept.empty()) memory = at::stack(kept);
  return lines;
}

}  // namespace miva
