// Our side of `make bench`. It answers one command on each line of its input, so that it can take turns with the peers.
// usage: miva_bench CONFIG DATA FOLDER DEVICE
//
// First it writes to FOLDER what the peers need: the games' text, and the first steps' tensors with our answers.

#include <ATen/core/grad_mode.h>

#include <iostream>
#include <sstream>

#include "base/progress.h"
#include "data/corpora/benchmark_schema.h"
#include "infer/predictor.h"
#include "launches.h"
#include "models/runtime.h"
#include "models/torch_modes.h"
#include "runs/sources.h"
#include "train/learner.h"
#include "train/new_model.h"

namespace miva {
namespace {

constexpr size_t kSteps = 12;  // in each turn

constexpr std::array<std::pair<const char*, bool Kernels::*>, 4> kTrainingKernels = {
    {{"attention", &Kernels::attention},
     {"rms_norm", &Kernels::rms_norm},
     {"gated_gelu", &Kernels::gated_gelu},
     {"dropout", &Kernels::dropout}}};

class Worker {
 public:
  Worker(const Config& config, const fs::path& data, const fs::path& folder, Device device)
      : splits_(load_splits(config, data)),
        model_(new_model(config, benchmark_schema(), games_).model),
        precision_(config.train.precision == "auto" ? fastest_precision(device) : config.train.precision),
        alone_({}, device),
        kernels_(device.gpu ? gpu_training_kernels(config.train.repeatable) : nullptr) {
    save_model(*model_, folder / "model");
    model_->network->move_to(device.torch());
    learner_ = std::make_unique<Learner>(config, *model_, splits_, precision_, alone_);
    batches_ = learner_->plan(1);
    batches_.resize(kSteps);
    learner_->use_kernels(kPortable);  // for rows of 64 tokens, which suit the peer
    for (size_t step = 0; step < kSteps; ++step) write_step(step, folder / fmt::format("step-{:02}.safetensors", step));
    learner_->use_kernels({});
    Json games = Json::array();
    for (const Game& game : games_) {
      Json& lines = games.emplace_back(Json::array());
      for (const Line& line : game.table.lines) lines.push_back(line.speaker + ": " + line.text);
    }
    write_json(
        folder / "setup.json",
        {{"config", config_json(config)}, {"precision", precision_}, {"threads", runtime_threads()}, {"games", games}});
  }

  // Making the batches is part of our time, and not of the peers'.
  Json train() {
    const Stopwatch stopwatch;
    std::future<Learner::Share> next = learner_->prepare(batches_[0], 0);
    for (size_t step = 1; step <= kSteps; ++step) {
      const Learner::Share share = next.get();
      if (step < kSteps) next = learner_->prepare(batches_[step], step);
      learner_->learn(share);
    }
    return stopwatch.seconds();
  }

  // For each kernel and batch, a step's time without it against the steps with it just before and after, since a
  // machine's speed drifts.
  Json kernels() {
    Json ratios;
    for (size_t step = 0; step < kSteps; ++step) {
      const auto seconds = [&](Kernels kernels) {
        learner_->use_kernels(kernels);
        const Learner::Share share = learner_->prepare(batches_[step], step).get();
        const Stopwatch stopwatch;
        learner_->learn(share);
        return stopwatch.seconds();
      };
      seconds({});  // the first step of each shape makes oneDNN's code for it
      double before = seconds({});
      for (const auto& [name, is_used] : kTrainingKernels) {
        Kernels others;
        others.*is_used = false;
        if (!others.attention) seconds(others);  // which has other shapes
        const double without = seconds(others);
        const double after = seconds({});
        ratios[name].push_back(2 * without / (std::exchange(before, after) + after));
      }
    }
    return ratios;
  }

  // Of one step, on the path that a GPU takes.
  Json launches() {
    learner_->use_kernels(kPortable);
    const Learner::Share share = learner_->prepare(batches_[0], 0).get();
    return count_launches([&] { learner_->learn(share); });
  }

  // Each of a game's first twenty lines after `before` others, so that early and late are timed on the same words.
  Json live(const fs::path& model, size_t game, size_t before, Precision precision) {
    const Predictor& predictor =
        predictors_.try_emplace(precision, model, Loading{alone_.device(), precision}).first->second;
    const Table& table = games_.at(game).table;
    const auto [start, is_new] = starts_.try_emplace({game, before, precision}, predictor, table.roster);
    std::vector<Line> earlier(before);
    for (size_t i = 0; i < before; ++i)
      earlier[before - 1 - i] = table.lines[table.lines.size() - 1 - (i % table.lines.size())];
    if (is_new) start->second.add(earlier);
    LiveGame live = start->second;
    Json seconds = Json::array();
    for (const Line& line : std::span(table.lines).first(std::min<size_t>(20, table.lines.size()))) {
      const Stopwatch stopwatch;
      live.add({&line, 1});
      seconds.push_back(stopwatch.seconds());
    }
    return seconds;
  }

 private:
  void write_step(size_t step, const fs::path& path) const {
    const at::NoGradGuard no_gradients;
    Learner::Part part = learner_->prepare(batches_[step], step).get().parts.front();
    NamedTensors tensors = {
        {"veracity", part.targets.veracity},
        {"strategies", part.targets.strategies},
        {"expected", model_->network->forward(moved_to(part.inputs, alone_.device().torch())).veracity.cpu()}};
    for (const auto& [name, tensor] : named_inputs(part.inputs)) tensors[name] = *tensor;
    write_safetensors(path, tensors);
  }

  Splits splits_;
  const std::vector<Game>& games_ = splits_.train;
  std::shared_ptr<Model> model_;
  std::string precision_;
  Ranks alone_;
  std::shared_ptr<void> kernels_;
  std::unique_ptr<Learner> learner_;
  std::vector<Batch> batches_;
  std::map<Precision, Predictor> predictors_;
  std::map<std::tuple<size_t, size_t, Precision>, LiveGame> starts_;
};

}  // namespace
}  // namespace miva

int main(int count, char** arguments) try {
  using namespace miva;
  if (count != 5) refuse("usage: miva_bench CONFIG DATA FOLDER DEVICE");
  keep_freed_memory();
  const fs::path folder = arguments[3];
  const Device device = choose_device(arguments[4]);
  Worker worker(read_config(arguments[1]), arguments[2], folder, device);
  std::cout << "null\n" << std::flush;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string command;
    std::string choice;
    size_t game = 0;
    size_t before = 0;
    words >> command;
    Json answer;
    if (command == "live") {
      words >> game >> before >> choice;
      answer =
          worker.live(folder / "model", game, before, choose_precision(choice.empty() ? "float32" : choice, device));
    } else if (command == "train") {
      answer = worker.train();
    } else if (command == "kernels") {
      answer = worker.kernels();
    } else if (command == "launches") {
      answer = worker.launches();
    } else {
      continue;
    }
    std::cout << json_text(answer, -1) << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
