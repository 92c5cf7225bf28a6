#include "train/learner.h"

#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/full_like.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <c10/core/DeviceGuard.h>

#include <array>
#include <cmath>

#include "base/random.h"
#include "train/freezing.h"

namespace miva {
namespace {

// Large enough to hide a message's latency, and small enough that several are under way at once.
constexpr size_t kBucketBytes = 16 << 20;

at::ScalarType scalar_type(const std::string& precision) {
  if (precision == "float32") return at::kFloat;
  return precision == "float16" ? at::kHalf : at::kBFloat16;
}

// A tagger that has no labelled claims to go on learning from stays as it is, and so must the encoder under it.
Stage work_of(Stage stage, const ModelSpec& spec, const std::vector<Game>& train) {
  return spec.claims == ClaimSource::kTagger && !have_labelled_claims(train) ? Stage::kJudging : stage;
}

std::vector<at::Tensor*> tensors_of(Learner::Part& part) {
  std::vector<at::Tensor*> tensors;
  for (const auto each : Targets::kParts) {
    if ((part.targets.*each).defined()) tensors.push_back(&(part.targets.*each));
  }
  for (const auto& [name, tensor] : named_inputs(part.inputs)) tensors.push_back(tensor);
  return tensors;
}

// One flat copy of these parameters' gradients, of which their gradients then become views.
at::Tensor make_bucket(std::span<const Parameter> parameters) {
  std::vector<at::Tensor> gradients;
  gradients.reserve(parameters.size());
  for (const Parameter& parameter : parameters) gradients.push_back(gradient_of(parameter.value).flatten());
  at::Tensor bucket = at::cat(gradients);
  for (int64_t start = 0; const Parameter& parameter : parameters) {
    gradient_of(parameter.value) = bucket.narrow(0, start, parameter.value.numel()).view(parameter.value.sizes());
    start += parameter.value.numel();
  }
  return bucket;
}

}  // namespace

void fail_diverged(size_t step) {
  fail(
      "the loss or its gradient is not finite at step {}; the run's checkpoints and best model are as they were. Train "
      "again with a lower train.learning_rate and train.encoder_learning_rate",
      step);
}

Learner::Learner(const Config& config, Model& model, const Splits& splits, const std::string& precision, Ranks& ranks,
                 Stage stage, size_t first_step, const Inheritance& inheritance)
    : options_(config.train),
      seed_(config.seed),
      ridge_(config.loss.lie_ridge / 2 / static_cast<double>(count_lines(splits.train))),
      network_(model.network.get()),
      ranks_(&ranks),
      device_(network_->device()),
      pass_{.precision = scalar_type(precision),
            .encoder_dropout = options_.encoder_dropout,
            .dropout = options_.dropout,
            .random = at::globalContext().defaultGenerator(device_).clone()},
      examples_(config, splits, model, work_of(stage, model.spec, splits.train)),
      loss_(config.loss, model.spec.schema, splits.train, device_),
      learned_(start_learning(config, model, work_of(stage, model.spec, splits.train), inheritance)),
      optimizer_(learned_, options_, pass_.precision == at::kHalf),
      first_step_(first_step) {
  for (int epoch = first_epoch(stage, options_); epoch <= last_epoch(stage, options_); ++epoch)
    steps_ += plan(epoch).size();
}

std::vector<Batch> Learner::plan(int epoch) const {
  return plan_epoch(examples_.game_lengths(), options_, seed_, epoch);
}

Learner::Share Learner::make_share(const Batch& batch, size_t step) const {
  const c10::DeviceGuard on_own_device(device_);
  const size_t ranks = ranks_->count();
  const bool one_row = ops::attends_within_texts(device_, pass_);
  const std::vector<Batch> parts = divide_batch(batch, ranks * options_.accumulation);
  Share share{.step = step, .batch_lines = count_lines(batch)};
  for (size_t number = ranks_->rank(); number < parts.size() && !parts[number].empty(); number += ranks) {
    share.parts.push_back({number, examples_.inputs(parts[number], step, one_row), examples_.targets(parts[number])});
    if (device_.is_cpu()) continue;
    for (at::Tensor* tensor : tensors_of(share.parts.back())) *tensor = tensor->pin_memory();
  }
  return share;
}

std::future<Learner::Share> Learner::prepare(Batch batch, size_t step) const {
  // A CPU has no core to spare.
  return std::async(device_.is_cpu() ? std::launch::deferred : std::launch::async,
                    [this, step, batch = std::move(batch)] { return make_share(batch, step); });
}

// Returns this rank's summed loss.
at::Tensor Learner::go_backward(const Share& share) {
  at::Tensor total = at::zeros({}, device_);
  network_->train();
  for (Part part : share.parts) {
    for (at::Tensor* tensor : tensors_of(part))
      *tensor = tensor->to(device_, tensor->scalar_type(), /*non_blocking=*/true);
    if (pass_.random) pass_.random->set_current_seed(Random{seed_, share.step, part.number}.next());
    const at::Tensor loss = loss_(network_->forward(part.inputs, pass_), part.targets);
    at::Tensor objective = loss / static_cast<double>(share.batch_lines);
    if (part.number == 0) objective = objective + (network_->lie_weights_squared() * ridge_);
    (objective * optimizer_.loss_scale()).backward();
    total += loss.detach();
  }
  network_->eval();
  return total;
}

void Learner::sum_over_ranks(const at::Tensor& news) {
  std::vector<at::Tensor> buckets = {news};
  size_t bytes = 0;
  for (size_t begin = 0, end = 1; end <= learned_.size(); ++end) {
    bytes += learned_[end - 1].value.nbytes();
    if (bytes < kBucketBytes && end < learned_.size()) continue;
    buckets.push_back(make_bucket(std::span(learned_).subspan(begin, end - begin)));
    begin = end;
    bytes = 0;
  }
  ranks_->sum(buckets);
}

Learner::Result Learner::learn(const Share& share, StepRequests requests) {
  const at::Tensor loss = go_backward(share);
  const at::Tensor news =
      at::stack({loss, at::full_like(loss, requests.stop ? 1 : 0), at::full_like(loss, requests.save ? 1 : 0)});
  if (ranks_->is_job()) sum_over_ranks(news);
  const double rate = schedule(share.step - first_step_, steps_, options_.warmup);
  const at::Tensor norm = optimizer_.step(rate, /*as_on_gpu=*/pass_.kernels == kPortable);

  const at::Tensor here = at::cat({news, at::stack({norm, optimizer_.loss_scale()})}).cpu();
  std::array<float, 5> values{};
  std::copy_n(here.const_data_ptr<float>(), values.size(), values.begin());
  const auto [summed_loss, stops, saves, gradient_norm, loss_scale] = values;
  const Result result{
      .loss = summed_loss, .gradient_norm = gradient_norm, .rate = rate, .requests = {stops > 0, saves > 0}};
  // Gradients that overflow in float16 are how the loss scale finds its level.
  const bool seeks_scale = pass_.precision == at::kHalf && loss_scale >= 1;
  if (!std::isfinite(result.loss) || (!std::isfinite(result.gradient_norm) && !seeks_scale))
    fail_diverged(share.step + 1);
  return result;
}

}  // namespace miva
