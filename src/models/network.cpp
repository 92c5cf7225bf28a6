#include "models/network.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/log_sigmoid.h>
#include <ATen/ops/zeros_like.h>

#include "game/listener.h"

namespace miva {
namespace {

// AdamW moves every weight at about the same pace, so these set how far each part of the lie head can go in a run.
// The parts with few weights are let go further than the one that could memorise the training games.
constexpr double kStatePace = 8;
constexpr double kWordsPace = 4;
constexpr double kShallowPace = 0.1;

// In standard deviations. A feature that hardly varied in training must not swamp the rest in a new room.
constexpr double kWildest = 6;

// [rows, tokens, width] -> [lines, width]
at::Tensor sum_by_line(const at::Tensor& tokens, const Inputs& inputs) {
  const at::Tensor flat = tokens.flatten(0, 1);
  const at::Tensor empty = at::zeros_like(inputs.seats, at::kFloat).unsqueeze(1) * at::zeros_like(flat[0]);
  return empty.index_add(0, inputs.text.texts.flatten().clamp_min(0), flat);
}

}  // namespace

at::Tensor Network::Gate::operator()(const at::Tensor& text, const at::Tensor& other) const {
  return gate_(at::cat({text, other}, 1)).sigmoid() * other;
}

std::optional<Network::Sight> Network::make_sight(Parameters& parameters, const std::string& name, int features,
                                                  int width) {
  if (features == 0) return std::nullopt;
  return Sight{.mean = parameters.add(name + ".mean", {features}, {}, /*learned=*/false),
               .deviation = parameters.add(name + ".deviation", {features}, {.mean = 1}, /*learned=*/false),
               .embed = {parameters, name + ".embed", features, width},
               .gate = {parameters, name + ".gate", width},
               .lie = {parameters, name + ".lie", width, 1, /*bias=*/false, /*gain=*/0}};
}

Network::Network(Parameters& parameters, const ModelSpec& spec)
    : has_neutral_(spec.schema.classes.size() > kNeutral),
      deep_lie_(spec.options.lie_head == "deep"),
      encoder_(parameters, spec.encoder),
      text_norm_(parameters, "fusion.text_norm", spec.encoder.width),
      text_(parameters, "fusion.text", spec.encoder.width, spec.options.width),
      face_(make_sight(parameters, "fusion.face", spec.modalities.face_width, spec.options.width)),
      body_(make_sight(parameters, "fusion.body", spec.modalities.body_width, spec.options.width)),
      history_(parameters, spec.options),
      norm_(parameters, "fusion.norm", spec.options.width),
      claim_(parameters, "fusion.heads.claim", spec.options.width, 1),
      lie_(parameters, "fusion.heads.lie", spec.options.width, 1),
      lie_words_(parameters.add("fusion.heads.lie_words", {spec.encoder.vocabulary, 1}, {})),
      strategies_(parameters, "fusion.heads.strategies", spec.options.width,
                  static_cast<int>(spec.schema.strategies.size())),
      teams_(parameters, "fusion.heads.teams", spec.options.width, static_cast<int>(spec.schema.teams.size())) {
  if (!spec.options.state) return;
  const int width = spec.options.width;
  const int features = GameState::width(spec.schema);
  state_.emplace(State{.seats = parameters.add("fusion.state.seats", {kSeats, width}, {.deviation = 0.02}),
                       .claims = {parameters, "fusion.state.claims", features, width},
                       .clock = {parameters, "fusion.state.clock", kClockWidth, width, /*bias=*/true, /*gain=*/0.1},
                       .gate = {parameters, "fusion.state.gate", width},
                       .lie = {parameters, "fusion.state.lie", features, 1, /*bias=*/false, /*gain=*/0}});
}

Network::Fused Network::fuse(const at::Tensor& text, const Inputs& inputs, const Pass& pass) const {
  const at::Tensor words =
      at::embedding(lie_words_, inputs.text.ids.clamp_min(0)) * inputs.pooling.sqrt().unsqueeze(-1);
  Fused fused{text, sum_by_line(words, inputs) * kWordsPace};
  if (state_) {
    const at::Tensor clock = state_->clock(inputs.clock.values) * inputs.clock.present.unsqueeze(1);
    const at::Tensor state = at::embedding(state_->seats, inputs.seats) + state_->claims(inputs.state) + clock;
    fused.lines = fused.lines + state_->gate(text, state);
    fused.lie = fused.lie + state_->lie(inputs.state) * kStatePace;
  }
  const auto see = [&](const Sight& sight, const Masked& input) {
    const at::Tensor present = input.present.unsqueeze(1);
    // A value that could not be measured counts as the training games' mean.
    const at::Tensor standard =
        ((input.values - sight.mean) / sight.deviation).nan_to_num(0).clamp(-kWildest, kWildest);
    const at::Tensor seen = at::gelu(sight.embed(drop(standard, pass.dropout)));
    fused.lines = fused.lines + sight.gate(text, seen) * present;
    fused.lie = fused.lie + sight.lie(seen) * present;
  };
  if (face_) see(*face_, inputs.face);
  if (body_) see(*body_, inputs.body);
  return fused;
}

// P(checkable claim) and P(lie | claim) are separate questions, of which the first is far easier.
at::Tensor Network::veracity(const at::Tensor& lines, const at::Tensor& direct_lie) const {
  const at::Tensor lie = direct_lie + (deep_lie_ ? lie_(lines) : lie_(lines.detach()) * kShallowPace);
  at::Tensor given_claim = at::log_sigmoid(at::cat({-lie, lie}, 1));
  if (!has_neutral_) return given_claim;
  const at::Tensor claim = claim_(lines);
  return at::cat({at::log_sigmoid(claim) + given_claim, at::log_sigmoid(-claim)}, 1);
}

Outputs Network::step(const Inputs& inputs, at::Tensor& memory, const Pass& pass) const {
  const at::Tensor pooled = sum_by_line(encoder_(inputs.text, pass) * inputs.pooling.unsqueeze(-1), inputs);
  const Fused fused = fuse(text_(drop(text_norm_(pooled), pass.dropout)), inputs, pass);
  const at::Tensor lines = norm_(history_(fused.lines, inputs.reach, memory, pass));
  return {veracity(lines, fused.lie), strategies_(lines), teams_(lines)};
}

Outputs Network::forward(const Inputs& inputs, const Pass& pass) const {
  at::Tensor memory = empty_memory();
  return step(inputs, memory, pass);
}

}  // namespace miva
