#include "train/loop.h"

#include <fmt/ranges.h>

#include <cmath>

#include "base/progress.h"
#include "models/torch_modes.h"
#include "runs/model_card.h"
#include "train/dev_score.h"
#include "train/learner.h"
#include "train/tensorboard.h"

namespace miva {
namespace {

class Loop {
 public:
  Loop(Checkpoint state, const Splits& splits, std::string precision, fs::path run, RunStore* store, Ranks& ranks)
      : state_(std::move(state)),
        splits_(splits),
        precision_(std::move(precision)),
        run_(std::move(run)),
        store_(store),
        ranks_(ranks) {
    if (store_ != nullptr) board_.emplace(run_ / "tensorboard", at_.step + 1);
  }

  Json run() {
    if (has_epochs_to_learn(state_.config, state_.model->spec, splits_.train)) {
      for (const Stage stage : {Stage::kWhole, Stage::kJudging}) run_stage(stage);
    } else {
      note("all that these labels can teach is solved for, so there are no epochs");
      save();
    }
    if (at_.best.is_null() || has_heads_to_fit(state_.model->spec, splits_.train)) finish_heads();
    Json summary = {
        {"track", track_name(state_.config.model.track)}, {"best", at_.best}, {"seconds", std::round(at_.seconds)}};
    ranks_.leader_only(
        [&] { store_->folder.finish(summary, model_card(state_.config, state_.model->spec, splits_, summary)); });
    return summary;
  }

 private:
  void run_stage(Stage stage) {
    first_epoch_ = first_epoch(stage, options_);
    at_.epoch = std::max(at_.epoch, first_epoch_);
    const auto has_epochs_left = [&] { return at_.epoch <= last_epoch(stage, options_); };
    if (has_epochs_left() && !has_stalled()) {
      Learner learner = start_stage(stage);
      while (has_epochs_left() && !has_stalled()) {
        learn_epoch(learner);
        finish_epoch();
      }
    }
    if (has_epochs_left() && at_.epoch > first_epoch_)
      note("stopping early: dev has not improved since epoch {}{}", at_.best["epoch"].dump(),
           stage == Stage::kWhole && options_.judging_epochs > 0 ? ", from which the judging half now goes on" : "");
  }

  Learner start_stage(Stage stage) {
    const bool is_new = at_.epoch == first_epoch_ && at_.batch == 0;
    if (is_new && stage == Stage::kJudging) go_back_to_best();
    size_t first_step = 0;
    for (const Json& epoch : at_.log)
      first_step = epoch["epoch"] < first_epoch_ ? epoch["step"].get<size_t>() : first_step;
    Learner learner(state_.config, *state_.model, splits_, precision_, ranks_, stage, first_step, state_.inheritance);

    NamedTensors stored = std::exchange(state_.optimizer, learner.optimizer_state());
    if (is_new) stored.clear();
    // A loss scale means nothing in another precision, and "auto" may have chosen another on this device.
    if (std::exchange(state_.precision, precision_) != precision_) {
      stored.erase("scale");
      stored.erase("steps_at_scale");
    }
    for (const auto& [name, value] : state_.optimizer) {
      if (stored.contains(name)) value.copy_(stored.at(name));
    }
    steps_ = {at_.step, learner.last_step()};
    progress_ = Progress(stage == Stage::kWhole ? "training" : "training the judge");
    since_step_ = {};
    return learner;
  }

  void go_back_to_best() {
    if (at_.best.is_null() || at_.best_step() == at_.step) return;
    const c10::NoGradGuard no_gradients;
    const NamedTensors best = stored_tensors(*read_checkpoint(Checkpoints(run_).path(at_.best_step())).model->network);
    for (const auto& [name, value] : stored_tensors(*state_.model->network)) value.copy_(best.at(name));
  }

  bool is_best_in_stage() const { return !at_.best.is_null() && at_.best["epoch"] >= first_epoch_; }
  bool has_stalled() const {
    return !at_.best.is_null() &&
           at_.epoch - std::max(at_.best["epoch"].get<int>(), first_epoch_ - 1) > options_.patience;
  }

  void learn_epoch(Learner& learner) {
    const std::vector<Batch> batches = learner.plan(at_.epoch);
    std::future<Learner::Share> next;
    while (at_.batch < batches.size()) {
      const Learner::Share share =
          (next.valid() ? std::move(next) : learner.prepare(batches[at_.batch], at_.step)).get();
      next = at_.batch + 1 < batches.size() ? learner.prepare(batches[at_.batch + 1], at_.step + 1) : decltype(next)();
      const Learner::Result result = learner.learn(share, {.stop = wants_stop(), .save = is_save_due()});
      ++at_.batch;
      ++at_.step;
      show(result, static_cast<double>(share.batch_lines));
      if (result.requests.stop || result.requests.save) save();
      if (result.requests.stop)
        fail("stopped and saved at step {} of {}; carry on with --resume", at_.step, steps_.second);
    }
  }

  bool is_save_due() const {
    return (options_.checkpoint_steps > 0 && (at_.step + 1) % options_.checkpoint_steps == 0) ||
           (options_.checkpoint_minutes > 0 && since_save_.seconds() > 60 * options_.checkpoint_minutes);
  }

  void show(const Learner::Result& result, double lines) {
    at_.loss += result.loss;
    at_.lines += lines;
    progress_.update(static_cast<double>(at_.step - steps_.first) / static_cast<double>(steps_.second - steps_.first),
                     fmt::format("epoch {}/{}  loss {:.3f}", at_.epoch, last_epoch(Stage::kJudging, options_),
                                 at_.loss / at_.lines));
    if (!board_) return;
    board_->write(at_.step, {{"train/loss", result.loss / lines},
                             {"train/gradient_norm", result.gradient_norm},
                             {"train/learning_rate", result.rate * options_.learning_rate},
                             {"train/lines_per_second", lines / std::exchange(since_step_, {}).seconds()}});
  }

  void finish_epoch() {
    const auto dev = score_dev(Predictor(state_.model), splits_.dev, ranks_, state_.inheritance);
    if (!dev) fail_diverged(at_.step);
    const double loss = at_.loss / at_.lines;
    at_.log.push_back({{"track", track_name(state_.config.model.track)},
                       {"epoch", at_.epoch},
                       {"step", at_.step},
                       {"loss", loss},
                       {"dev_argmax", dev->argmax},
                       {"dev_tuned", dev->tuned}});
    note("epoch {}: loss {:.3f}; dev macro-F1 {:.1f} (argmax {:.1f}){}", at_.epoch, loss, macro_f1(dev->tuned),
         macro_f1(dev->argmax),
         dev->tuned.contains("strategy.avg_f1") ? fmt::format(", strategy F1 {:.1f}", strategy_f1(dev->tuned)) : "");
    std::map<std::string, double> scalars;
    for (const auto& [name, value] : dev->tuned) scalars["dev/" + name] = value;
    if (board_) board_->write(at_.step, scalars);

    // Until its judge has learned from the tagger, a model is not yet the one that was asked for.
    const bool has_no_rival =
        state_.model->spec.claims == ClaimSource::kTagger ? !is_best_in_stage() : at_.best.is_null();
    const bool is_best = has_no_rival || merit(dev->tuned) > merit(at_.best["dev_tuned"]);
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

  // No checkpoint is saved after this, so a run that is killed here does it again, to the same result.
  void finish_heads() {
    go_back_to_best();
    const HeldOutLines held_out = fit_heads(state_.config, splits_.train, state_.inheritance, *state_.model);
    const Predictor predictor(state_.model);
    auto dev = score_dev(predictor, splits_.dev, ranks_, state_.inheritance, held_out);
    if (!dev) fail_diverged(at_.step);
    if (!state_.model->spec.player_features.empty()) dev->tuned.merge(score_players(predictor, splits_.dev));
    std::vector<std::string> figures;
    if (!held_out.labels.empty())
      figures.push_back(fmt::format("macro-F1 {:.1f} (argmax {:.1f})", macro_f1(dev->tuned), macro_f1(dev->argmax)));
    if (dev->tuned.contains("players.auc"))
      figures.push_back(fmt::format("player AUC {:.3f}", dev->tuned.at("players.auc")));
    if (!figures.empty()) note("with its heads fitted: dev {}", fmt::join(figures, ", "));

    if (at_.best.is_null()) at_.best = {{"track", track_name(state_.config.model.track)}, {"epoch", 0}, {"step", 0}};
    at_.best.update({{"dev_argmax", dev->argmax}, {"dev_tuned", dev->tuned}});
    state_.model->spec.thresholds = dev->thresholds;
    at_.seconds = seconds_before_ + since_start_.seconds();
    ranks_.leader_only([&] {
      store_->folder.write_log(at_.log);
      save_model(*state_.model, store_->folder.path());
    });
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
  int first_epoch_ = 1;              // of this stage
  std::pair<size_t, size_t> steps_;  // from and to which this process takes it
  double seconds_before_ = at_.seconds;
  const Splits& splits_;
  std::string precision_;
  fs::path run_;
  RunStore* store_;
  Ranks& ranks_;

  std::optional<TensorBoard> board_;
  Progress progress_{"training"};
  Stopwatch since_step_;
  Stopwatch since_save_;
};

}  // namespace

Json run_epochs(Checkpoint state, const Splits& splits, const std::string& precision, const fs::path& run,
                RunStore* store, Ranks& ranks) {
  const auto kernels = ranks.device().gpu ? gpu_training_kernels(state.config.train.repeatable) : nullptr;
  return Loop(std::move(state), splits, precision, run, store, ranks).run();
}

}  // namespace miva
