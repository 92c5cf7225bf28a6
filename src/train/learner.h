#pragma once

#include <future>
#include <vector>

#include "train/distributed/ranks.h"
#include "train/examples.h"
#include "train/inheritance.h"
#include "train/optimizer.h"

namespace miva {

// What any rank may ask of all. It travels with the gradients, so that all act on it after the same step.
struct StepRequests {
  bool stop = false;
  bool save = false;
};

// Takes optimizer steps. A batch is the same whatever the number of ranks; each rank learns from a share of it.
class Learner {
 public:
  struct Part {
    size_t number = 0;  // among the parts of all ranks
    Inputs inputs;
    Targets targets;
  };

  struct Share {
    size_t step = 0;
    size_t batch_lines = 0;  // of all ranks
    std::vector<Part> parts;
  };

  struct Result {
    double loss = 0;  // summed over the whole batch
    double gradient_norm = 0;
    double rate = 0;  // as a share of the peak
    StepRequests requests;
  };

  // `model` is on the ranks' device, and `precision` is not "auto". `first_step` is the run's count as the stage
  // starts.
  Learner(const Config& config, Model& model, const Splits& splits, const std::string& precision, Ranks& ranks,
          Stage stage = Stage::kWhole, size_t first_step = 0, const Inheritance& inheritance = {});

  std::vector<Batch> plan(int epoch) const;
  size_t last_step() const { return first_step_ + steps_; }  // if the stage runs to its end
  NamedTensors optimizer_state() const { return optimizer_.state(); }
  void use_kernels(Kernels kernels) { pass_.kernels = kernels; }  // to measure what each gains

  // For a GPU, this rank's share is made meanwhile on another thread, in pinned memory.
  std::future<Share> prepare(Batch batch, size_t step) const;

  // Waits for the device once. Fails, with the weights as they were, if the loss is not finite.
  Result learn(const Share& share, StepRequests requests = {});

 private:
  Share make_share(const Batch& batch, size_t step) const;
  at::Tensor go_backward(const Share& share);

  void sum_over_ranks(const at::Tensor& news);

  TrainOptions options_;
  uint64_t seed_;
  double ridge_;

  Network* network_;
  Ranks* ranks_;
  at::Device device_;
  Pass pass_;  // with a generator of our own, so that the process's is left alone
  Examples examples_;
  Loss loss_;
  std::vector<Parameter> learned_;
  Optimizer optimizer_;
  size_t first_step_;
  size_t steps_ = 0;
};

[[noreturn]] void fail_diverged(size_t step);

}  // namespace miva
