#include "models/network.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/log_sigmoid.h>

#include "game/one_night/oracle.h"
#include "game/state.h"
#include "models/listener.h"

namespace miva {
namespace {

// AdamW moves every weight at about the same pace, so these set how far each part of the lie head can go in a run. The
// linear parts are let go as far as their ridge penalty allows, and the one that could memorise the games is held back.
constexpr double kLinearPace = 8;
constexpr double kShallowPace = 0.1;

// What the words and the claims are multiplied by. A longer input needs smaller weights, so it is penalised less.
constexpr double kWordsLength = 5;
constexpr double kClaimsLength = 0.5;

// In standard deviations. A feature that hardly varied in training must not swamp the rest in a new room.
constexpr double kWildest = 6;

// Float32. A trace of zeros_like, or of a number less a tensor, would name the device that it was made on.
at::Tensor zeros_as(const at::Tensor& x) { return x.gt(x).to(at::kFloat); }

// [rows, tokens, width] -> [lines, width]
at::Tensor sum_by_line(const at::Tensor& tokens, const Inputs& inputs) {
  const at::Tensor flat = tokens.flatten(0, 1);
  const at::Tensor empty = zeros_as(inputs.seats).unsqueeze(1) * zeros_as(flat[0]);
  return empty.index_add(0, inputs.text.texts.flatten().clamp_min(0), flat);
}

// The names and widths of what `HeardLine::state` holds.
std::vector<std::pair<std::string, int>> state_parts(const ModelSpec& spec) {
  std::vector<std::pair<std::string, int>> parts;
  if (spec.options.state) parts.emplace_back("claims", state_width(spec.schema));
  if (spec.priors) parts.emplace_back("beliefs", kBeliefWidth);
  if (spec.options.track == Track::kOracle) parts.emplace_back("cards", Oracle::width());
  return parts;
}

}  // namespace

std::vector<std::pair<std::string, at::Tensor*>> named_inputs(Inputs& inputs) {
  std::vector<std::pair<std::string, at::Tensor*>> named = {{"token_ids", &inputs.text.ids},
                                                            {"token_positions", &inputs.text.positions},
                                                            {"token_lines", &inputs.text.texts},
                                                            {"token_shares", &inputs.pooling},
                                                            {"seats", &inputs.seats},
                                                            {"state", &inputs.state},
                                                            {"phrase_bins", &inputs.phrases.bins},
                                                            {"phrase_lines", &inputs.phrases.lines},
                                                            {"phrase_shares", &inputs.phrases.shares},
                                                            {"clock", &inputs.clock.values},
                                                            {"has_clock", &inputs.clock.present},
                                                            {"face", &inputs.face.values},
                                                            {"has_face", &inputs.face.present},
                                                            {"body", &inputs.body.values},
                                                            {"has_body", &inputs.body.present},
                                                            {"numbers", &inputs.numbers.values},
                                                            {"has_numbers", &inputs.numbers.present},
                                                            {"visible", &inputs.reach.visible},
                                                            {"relations", &inputs.reach.relations},
                                                            {"vectors", &inputs.vectors}};
  std::erase_if(named, [](const auto& input) { return !input.second->defined(); });
  return named;
}

Inputs moved_to(Inputs inputs, at::Device device) {
  for (const auto& [name, tensor] : named_inputs(inputs))
    *tensor = tensor->to(device, tensor->scalar_type(), /*non_blocking=*/true);
  return inputs;
}

std::vector<std::string> lie_part_names(const ModelSpec& spec) {
  std::vector<std::string> names = {"words"};
  for (const auto& [name, width] : state_parts(spec)) names.push_back(name);
  if (spec.modalities.face_width > 0) names.emplace_back("face");
  if (spec.modalities.body_width > 0) names.emplace_back("body");
  if (spec.modalities.numbers_width > 0) names.emplace_back("numbers");
  names.emplace_back("the rest");
  return names;
}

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
      numbers_(make_sight(parameters, "fusion.numbers", spec.modalities.numbers_width, spec.options.width)),
      history_(parameters, spec.options),
      norm_(parameters, "fusion.norm", spec.options.width),
      claim_(parameters, "fusion.heads.claim", spec.options.width, 1),
      lie_(parameters, "fusion.heads.lie", spec.options.width, 1),
      lie_words_(parameters.add("fusion.heads.lie_words", {kPhraseBins}, {})),
      strategies_(parameters, "fusion.heads.strategies", spec.options.width,
                  static_cast<int>(spec.schema.strategies.size())),
      teams_(parameters, "fusion.heads.teams", spec.options.width, static_cast<int>(spec.schema.teams.size())) {
  if (!spec.options.state) return;
  const int width = spec.options.width;
  int features = 0;
  std::vector<int64_t> widths;
  std::vector<Linear> lies;
  for (const auto& [name, part] : state_parts(spec)) {
    features += part;
    widths.push_back(part);
    lies.emplace_back(parameters, "fusion.state.lie_" + name, part, 1, /*bias=*/false, /*gain=*/0);
  }
  state_.emplace(State{.seats = parameters.add("fusion.state.seats", {kSeats, width}, {.deviation = 0.02}),
                       .claims = {parameters, "fusion.state.claims", features, width},
                       .clock = {parameters, "fusion.state.clock", kClockWidth, width, /*bias=*/true, /*gain=*/0.1},
                       .gate = {parameters, "fusion.state.gate", width},
                       .widths = widths,
                       .lies = lies});
}

Network::Fused Network::fuse(const at::Tensor& text, const Inputs& inputs, const Pass& pass) const {
  const Phrases& phrases = inputs.phrases;
  const at::Tensor words =
      zeros_as(inputs.seats).index_add(0, phrases.lines, lie_words_.index_select(0, phrases.bins) * phrases.shares);
  Fused fused{text, {words.unsqueeze(1) * (kWordsLength * kLinearPace)}};
  if (state_) {
    const at::Tensor clock = state_->clock(inputs.clock.values) * inputs.clock.present.unsqueeze(1);
    const at::Tensor state = at::embedding(state_->seats, inputs.seats) + state_->claims(inputs.state) + clock;
    fused.lines = fused.lines + state_->gate(text, state);
    const auto parts = inputs.state.split_with_sizes(state_->widths, 1);
    for (size_t i = 0; i < parts.size(); ++i)
      fused.lie_parts.push_back(state_->lies[i](parts[i]) * ((i == 0 ? kClaimsLength : 1) * kLinearPace));
  }
  const auto see = [&](const Sight& sight, const Masked& input) {
    const at::Tensor present = input.present.unsqueeze(1);
    // A value that could not be measured counts as the training games' mean.
    const at::Tensor standard =
        ((input.values - sight.mean) / sight.deviation).nan_to_num(0).clamp(-kWildest, kWildest);
    const at::Tensor seen = at::gelu(sight.embed(drop(standard, pass.dropout, pass)));
    fused.lines = fused.lines + sight.gate(text, seen) * present;
    fused.lie_parts.push_back(sight.lie(seen) * present);
  };
  if (face_) see(*face_, inputs.face);
  if (body_) see(*body_, inputs.body);
  if (numbers_) see(*numbers_, inputs.numbers);
  return fused;
}

// P(checkable claim) and P(lie | claim) are separate questions, of which the first is far easier.
at::Tensor Network::veracity(const at::Tensor& lines, const at::Tensor& lie) const {
  at::Tensor given_claim = at::log_sigmoid(at::cat({-lie, lie}, 1));
  if (!has_neutral_) return given_claim;
  const at::Tensor claim = claim_(lines);
  return at::cat({at::log_sigmoid(claim) + given_claim, at::log_sigmoid(-claim)}, 1);
}

at::Tensor Network::lie_weights_squared() const {
  at::Tensor sum = lie_words_.square().sum();
  for (size_t i = 0; state_ && i < state_->lies.size(); ++i) sum = sum + state_->lies[i].weight().square().sum();
  return sum * (kLinearPace * kLinearPace);
}

at::Tensor Network::encode(const Inputs& inputs, const Pass& pass) const {
  return sum_by_line(encoder_(inputs.text, pass) * inputs.pooling.unsqueeze(-1), inputs);
}

Outputs Network::step(const Inputs& inputs, at::Tensor& memory, const Pass& pass) const {
  const at::Tensor vectors = inputs.vectors.defined() ? inputs.vectors : encode(inputs, pass);
  Fused fused = fuse(text_(drop(text_norm_(vectors), pass.dropout, pass)), inputs, pass);
  const at::Tensor lines = norm_(history_(fused.lines, inputs.reach, memory, pass));
  fused.lie_parts.push_back(deep_lie_ ? lie_(lines) : lie_(lines.detach()) * kShallowPace);
  const at::Tensor lie_parts = at::cat(fused.lie_parts, 1);
  return {veracity(lines, lie_parts.sum(1, /*keepdim=*/true)), strategies_(lines), teams_(lines), lie_parts};
}

Outputs Network::forward(const Inputs& inputs, const Pass& pass) const {
  at::Tensor memory = empty_memory();
  return step(inputs, memory, pass);
}

}  // namespace miva
