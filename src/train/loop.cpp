#include "train/loop.h"

#include <cmath>

#include "base/progress.h"
#include "models/torch_modes.h"
#include "train/dev_score.h"
#include "train/learner.h"
#include "train/tensorboard.h"

namespace miva {
namespace {

class Loop {
 public:
  Loop(Checkpoint state, const Splits& splits, const std::string& precision, RunStore* store, Ranks& ranks)
      : state_(std::move(state)),
        dev_(splits.dev),
        store_(store),
        ranks_(ranks),
        learner_(state_.config, *state_.model, splits.train, precision, ranks) {
    NamedTensors stored = std::exchange(state_.optimizer, learner_.optimizer_state());
    // A loss scale means nothing in another precision, and "auto" may have chosen another on this device.
    if (std::exchange(state_.precision, precision) != precision) {
      stored.erase("scale");
      stored.erase("steps_at_scale");
    }
    for (const auto& [name, value] : stored) state_.optimizer.at(name).copy_(value);
    if (store_ != nullptr) board_.emplace(store_->folder.path() / "tensorboard", at_.step + 1);
  }

  Json run() {
    while (at_.epoch <= options_.epochs && !has_stalled()) {
      learn_epoch();
      finish_epoch();
    }
    if (at_.epoch <= options_.epochs)
      note("stopping early: dev has not improved since epoch {}", at_.best["epoch"].dump());
    Json summary = {
        {"track", track_name(state_.config.model.track)}, {"best", at_.best}, {"seconds", std::round(at_.seconds)}};
    ranks_.leader_only([&] { store_->folder.finish(summary); });
    return summary;
  }

 private:
  bool has_stalled() const {
    return !at_.best.is_null() && at_.epoch - at_.best["epoch"].get<int>() > options_.patience;
  }

  void learn_epoch() {
    const std::vector<Batch> batches = learner_.plan(at_.epoch);
    std::future<Learner::Share> next;
    while (at_.batch < batches.size()) {
      const Learner::Share share =
          (next.valid() ? std::move(next) : learner_.prepare(batches[at_.batch], at_.step)).get();
      next = at_.batch + 1 < batches.size() ? learner_.prepare(batches[at_.batch + 1], at_.step + 1) : decltype(next)();
      const Learner::Result result = learner_.learn(share, {.stop = wants_stop(), .save = is_save_due()});
      ++at_.batch;
      ++at_.step;
      show(result, static_cast<double>(share.batch_lines));
      if (result.requests.stop || result.requests.save) save();
      if (result.requests.stop)
        fail("stopped and saved at step {} of {}; carry on with --resume", at_.step, learner_.steps());
    }
  }

  bool is_save_due() const {
    return (options_.checkpoint_steps > 0 && (at_.step + 1) % options_.checkpoint_steps == 0) ||
           (options_.checkpoint_minutes > 0 && since_save_.seconds() > 60 * options_.checkpoint_minutes);
  }

  void show(const Learner::Result& result, double lines) {
    at_.loss += result.loss;
    at_.lines += lines;
    progress_.update(static_cast<double>(at_.step - first_step_) / static_cast<double>(learner_.steps() - first_step_),
                     fmt::format("epoch {}/{}  loss {:.3f}", at_.epoch, options_.epochs, at_.loss / at_.lines));
    if (!board_) return;
    board_->write(at_.step, {{"train/loss", result.loss / lines},
                             {"train/gradient_norm", result.gradient_norm},
                             {"train/learning_rate", result.rate * options_.learning_rate},
                             {"train/lines_per_second", lines / std::exchange(since_step_, {}).seconds()}});
  }

  void finish_epoch() {
    const auto dev = score_dev(Predictor(state_.model), dev_, ranks_);
    if (!dev) fail_diverged(at_.step);
    const double loss = at_.loss / at_.lines;
    at_.log.push_back({{"track", track_name(state_.config.model.track)},
                       {"epoch", at_.epoch},
                       {"step", at_.step},
                       {"loss", loss},
                       {"dev_argmax", dev->argmax},
                       {"dev_tuned", dev->tuned}});
    note("epoch {}: loss {:.3f}; dev macro-F1 {:.1f} (argmax {:.1f}){}", at_.epoch, loss,
         dev->tuned.at("veracity.macro_f1"), dev->argmax.at("veracity.macro_f1"),
         dev->tuned.contains("strategy.avg_f1") ? fmt::format(", strategy F1 {:.1f}", strategy_f1(dev->tuned)) : "");
    std::map<std::string, double> scalars;
    for (const auto& [name, value] : dev->tuned) scalars["dev/" + name] = value;
    if (board_) board_->write(at_.step, scalars);

    const bool is_best = at_.best.is_null() || merit(dev->tuned) > merit(at_.best["dev_tuned"]);
    if (is_best) at_.best = at_.log.back();
    state_.model->spec.thresholds = dev->thresholds;
    ++at_.epoch;
    at_.batch = 0;
    at_.loss = at_.lines = 0;
    // The checkpoint goes first: after a kill, the log and the model can be written again from it.
    save();
    ranks_.leader_only([&] {
      store_->folder.write_log(at_.log);
      if (is_best) save_model(*state_.model, store_->folder.path());
    });
    since_step_ = {};
  }

  void save() {
    at_.seconds = seconds_before_ + since_start_.seconds();
    ranks_.leader_only([&] { store_->checkpoints.save(state_); });
    since_save_ = {};
  }

  DeferStops deferred_;
  Stopwatch since_start_;
  Checkpoint state_;
  Position& at_ = state_.position;
  const TrainOptions& options_ = state_.config.train;
  size_t first_step_ = at_.step;
  double seconds_before_ = at_.seconds;
  const std::vector<Game>& dev_;
  RunStore* store_;
  Ranks& ranks_;
  Learner learner_;
  std::optional<TensorBoard> board_;
  Progress progress_{"training"};
  Stopwatch since_step_;
  Stopwatch since_save_;
};

}  // namespace

Json run_epochs(Checkpoint state, const Splits& splits, const std::string& precision, RunStore* store, Ranks& ranks) {
  const auto kernels = ranks.device().gpu ? gpu_training_kernels(state.config.train.repeatable) : nullptr;
  return Loop(std::move(state), splits, precision, store, ranks).run();
}

}  // namespace miva
