#include "train/trainer.h"

#include <ATen/Context.h>
#include <ATen/TensorOperators.h>

#include <algorithm>
#include <cmath>

#include "base/hub.h"
#include "base/progress.h"
#include "base/random.h"
#include "eval/metrics.h"
#include "eval/thresholds.h"
#include "infer/predictor.h"
#include "models/runtime.h"
#include "train/examples.h"
#include "train/new_model.h"
#include "train/optimizer.h"
#include "train/run_folder.h"
#include "train/sources.h"

namespace miva {
namespace {

struct DevResult {
  Thresholds thresholds;
  Figures argmax;
  Figures tuned;

  // What early stopping watches: both tasks count.
  double score() const { return tuned.at("veracity.macro_f1") + strategy_f1(); }
  double strategy_f1() const { return tuned.contains("strategy.avg_f1") ? tuned.at("strategy.avg_f1") : 0; }
};

DevResult score_dev(const std::shared_ptr<const Model>& model, const std::vector<Game>& dev) {
  const Schema& schema = model->spec.schema;
  const std::vector<Verdict> verdicts = Predictor(model).predict(dev);
  const Thresholds thresholds = tune_thresholds(dev, verdicts, schema);
  return {thresholds, Scorer(make_answers(dev, verdicts, {}), schema).score(),
          Scorer(make_answers(dev, verdicts, thresholds), schema).score()};
}

void require_labels(const std::vector<Game>& games, const char* split) {
  for (const Game& game : games) {
    if (std::ranges::any_of(game.labels, [](const Label& label) { return label.veracity.has_value(); })) return;
  }
  refuse("no line of the {} games{} has a veracity label; add a Truthfulness column", split,
         games.empty() ? "" : " (" + games.front().source + " and others)");
}

std::string choose_precision(const std::string& wanted) {
  if (wanted != "auto") return wanted;
  return has_fast_bfloat16() ? "bfloat16" : "float32";
}

// The source that training will use. Features are always kept, since a second seed or `miva eval` will want them.
VideoSource video_source(const TrainRequest& request) {
  const Config& config = request.config;
  if (!request.video && config.data.needs_video)
    refuse("this config trains on video; add --videos DIR or --features DIR");
  if (!request.video) return {};
  if (!config.model.face && !config.model.body) {
    note("model.face and model.body are off, so the video is not used");
    return {};
  }
  if (!config.model.body && config.video.view != "speaker")
    refuse("whole frames enter the model as its body input; set model.body to true");
  VideoSource source = request.video;
  if (!source.features) source.features = cache_folder() / "miva" / "features";
  if (source.videos) note("features are kept in {}", source.features->string());
  return source;
}

std::optional<VideoSettings> see_games(const Config& config, const VideoSource& source, Splits& splits) {
  if (!source) return std::nullopt;
  VideoSettings settings = config.video;
  if (add_video(splits.train, "train", source, config.model, settings).seen() == 0) {
    refuse(
        "no training line has video; `miva extract` shows why for each game, and docs/video.md gives the files' names");
  }
  add_video(splits.dev, "dev", source, config.model, settings);
  return settings;
}

class Trainer {
 public:
  Trainer(const Config& config, Model& model, const std::vector<Game>& games, const std::string& precision)
      : options_(config.train),
        seed_(config.seed),
        ridge_(config.loss.lie_ridge / 2 / static_cast<double>(count_lines(games))),
        model_(model),
        pass_{precision == "bfloat16" ? at::kBFloat16 : at::kFloat, options_.encoder_dropout, options_.dropout},
        examples_(games, model),
        loss_(config.loss, model.spec.schema, games),
        optimizer_(model.parameters.start_learning(), options_) {
    for (int epoch = 1; epoch <= options_.epochs; ++epoch) steps_ += plan(epoch).size();
  }

  // Returns the mean loss of a line.
  double run_epoch(int epoch) {
    double loss = 0;
    double lines = 0;
    for (const Batch& batch : plan(epoch)) {
      const Targets targets = examples_.targets(batch);
      loss += learn(examples_.inputs(batch, options_.modality_dropout, seed_, step_), targets);
      lines += static_cast<double>(targets.veracity.size(0));
      progress_.update(static_cast<double>(step_) / static_cast<double>(steps_),
                       fmt::format("epoch {}/{}  loss {:.3f}", epoch, options_.epochs, loss / lines));
    }
    return loss / lines;
  }

  size_t step() const { return step_; }

 private:
  std::vector<Batch> plan(int epoch) const { return plan_epoch(examples_.game_lines(), options_, seed_, epoch); }

  double learn(const Inputs& inputs, const Targets& targets) {
    at::manual_seed(Random{seed_, step_}.next());
    const at::Tensor loss = loss_(model_.network.forward(inputs, pass_), targets);
    (loss / targets.veracity.size(0) + model_.network.lie_weights_squared() * ridge_).backward();
    const at::Tensor norm = optimizer_.step(schedule(step_++, steps_, options_.warmup));
    if (!std::isfinite((loss + norm).item<double>())) {
      fail(
          "the loss or its gradient is not finite at step {}; lower train.learning_rate and "
          "train.encoder_learning_rate",
          step_);
    }
    return loss.item<double>();
  }

  TrainOptions options_;
  uint64_t seed_;
  double ridge_;
  Model& model_;
  Pass pass_;
  Examples examples_;
  Loss loss_;
  Optimizer optimizer_;
  Progress progress_{"training"};
  size_t step_ = 0;
  size_t steps_ = 0;
};

}  // namespace

Json train(const TrainRequest& request) {
  const Stopwatch stopwatch;
  const Config& config = request.config;
  RunFolder run(request.out, request.overwrite);
  set_up_runtime(config.train.threads);
  const auto data = data_folder(config, request.data);
  const VideoSource video = video_source(request);
  Splits splits = load_splits(config, data);
  require_labels(splits.train, "training");
  require_labels(splits.dev, "dev");
  const auto video_settings = see_games(config, video, splits);
  const auto [model, encoder_file] = new_model(config, werewolf_schema(), splits.train);
  model->spec.video = video_settings;

  const std::string precision = choose_precision(config.train.precision);
  note("{}: training on {} {}games ({} lines), choosing on {} ({} lines); {}, {} threads", config.name,
       splits.train.size(), splits.simulated ? "simulated " : "", count_lines(splits.train), splits.dev.size(),
       count_lines(splits.dev), precision, runtime_threads());
  if (config.model.is_oracle()) note("this is the oracle track: the model is told what each speaker knew");
  // In the games' order, so that a vector's last bits do not depend on which seed first met its text.
  if (model->line_vectors) Predictor(model).predict(splits.train);
  Trainer trainer(config, *model, splits.train, precision);
  run.start(config, describe_provenance(splits, data, video, encoder_file, precision));

  Json best;
  double best_score = -1;
  for (int epoch = 1, best_epoch = 0; epoch <= config.train.epochs; ++epoch) {
    const double loss = trainer.run_epoch(epoch);
    const DevResult dev = score_dev(model, splits.dev);
    const Json record = {{"track", config.model.track}, {"epoch", epoch},
                         {"step", trainer.step()},      {"loss", loss},
                         {"dev_argmax", dev.argmax},    {"dev_tuned", dev.tuned}};
    run.log(record);
    note("epoch {}: loss {:.3f}; dev macro-F1 {:.1f} (argmax {:.1f}), strategy F1 {:.1f}", epoch, loss,
         dev.tuned.at("veracity.macro_f1"), dev.argmax.at("veracity.macro_f1"), dev.strategy_f1());
    if (dev.score() > best_score) {
      best = record;
      best_score = dev.score();
      best_epoch = epoch;
      model->spec.thresholds = dev.thresholds;
      save_model(*model, run.path());
    } else if (epoch - best_epoch >= config.train.patience) {
      note("stopping early: dev has not improved since epoch {}", best_epoch);
      break;
    }
  }
  Json summary = {{"track", config.model.track}, {"best", best}, {"seconds", std::round(stopwatch.seconds())}};
  run.finish(summary);
  return summary;
}

}  // namespace miva
