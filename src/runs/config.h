#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "data/corpus_schema.h"
#include "data/modality_files.h"
#include "data/video_settings.h"
#include "game/simulation.h"
#include "models/spec.h"

namespace miva {

// docs/configuration.md explains every key.

struct DataOptions {
  std::string source = "benchmark";  // or another `NamedCorpus`, "simulated" or "folder"
  bool shared_recordings = false;
  std::string split_by = "game";  // or "player"
  int split_seed = 1;
  std::string train_on = "both";  // of the benchmark's two corpora
  double train_share = 1;         // of the training games
  int folds = 0;                  // for cross-validation over train and dev; 0 for none
  int fold = 1;
  bool needs_video = false;  // refuse to train without --videos or --features
  SimulationOptions simulation;
};

struct EncoderOptions {
  std::string name = "google/flan-t5-small";  // a hub name or a folder; empty for a new encoder of the size below
  int frozen_layers = 0;
  int vocabulary = 600;
  int width = 64;
  int layers = 2;
  int heads = 2;
};

// The "model" section: the network's own options, and which of miva's modalities it is given.
struct ModelConfig : ModelOptions {
  bool state = true;    // seats, clock, claims and a corpus's numbers
  bool beliefs = true;  // about the deal, for the explanations
  bool face = true;     // if the training games have it
  bool body = true;
  bool voice = true;
};

struct ClaimOptions {
  std::string source = "auto";  // or one of `claim_source_names`
  std::string file;
};

struct Balance {
  std::string kind = "class_balanced";
  double beta = 0.999;  // class_balanced
  double gamma = 2;     // focal
};

struct LossOptions {
  Balance veracity;
  Balance strategies;
  double strategy_weight = 0.5;
  double team_weight = 0.2;
  double claim_weight = 1;
  double second_weight = 0.5;  // the share of a second pass of labels in the loss on veracity
  double lie_ridge = 50;       // against the loss summed over all training lines
};

struct TrainOptions {
  int epochs = 4;          // of the whole network
  int judging_epochs = 2;  // after those, of the half that judges
  int patience = 3;        // epochs without a better dev score
  int batch_lines = 64;
  int passage_lines = 32;
  int accumulation = 1;  // passes in which each process works through its share of a batch
  double learning_rate = 1e-3;
  double encoder_learning_rate = 5e-4;
  int full_rate_lines = 4000;  // with fewer, what --init has learned of the same game learns more slowly
  double layer_decay = 1;      // each encoder layer learns at this share of the rate of the one above
  double warmup = 0.08;        // a share of all steps
  double weight_decay = 0.01;
  double clip = 1;
  double dropout = 0.1;
  double encoder_dropout = 0.1;
  double modality_dropout = 0.2;
  double unpunctuated = 0.2;  // the share of passages that are in lower case and without punctuation
  std::string precision = "auto";
  bool repeatable = true;  // on a GPU, only kernels that give the same bits each time
  int threads = 0;
  int checkpoint_steps = 0;  // 0 for never
  double checkpoint_minutes = 10;
};

struct Config {
  std::string name = "miva";  // of the recipe; `miva eval` averages the runs that share one
  int seed = 1;
  DataOptions data;
  CorpusOptions corpus;
  EncoderOptions encoder;
  ModelConfig model;
  ClaimOptions claims;
  ModuleChoice fusion{"gates"};
  ModuleChoice history{"attention"};
  std::map<std::string, ModalityOptions> modalities;  // the user's own
  VideoSettings video;
  LossOptions loss;
  TrainOptions train;

  // The keys that the user gave, such as "train.epochs", and in which layer: a file counts higher than one that it
  // extends. A run's own config.json gives every key, so it counts for none.
  static constexpr int kCommandLine = 1;
  std::map<std::string, int> layers;
  bool is_of_a_run = false;

  // The latest layer that gives a key which starts with `prefix`; INT_MIN if none does.
  int layer_of(const std::string& prefix) const;
  bool gives(const std::string& prefix) const;

  ModalityFolders modality_folders() const;  // of those that are enabled
  bool freezes_pretrained_encoder() const {
    return (train.encoder_learning_rate == 0 || train.epochs == 0) && !encoder.name.empty();
  }
};

// Follows "extends", applies `settings` (each "train.epochs=2"), and checks everything. An empty path gives the
// defaults.
Config read_config(const fs::path& path, const std::vector<std::string>& settings = {});
// The same without checking the keys against each other.
Config layer_config(const fs::path& path, const std::vector<std::string>& settings);

Json config_json(Config config);

// Without the keys that only say how the work is spread and saved. Those may change when a run is resumed.
Json recipe_json(Config config);

// A config that is stored inside another file.
Config parse_config(Json json, const std::string& place);

// `settings`, and after them those that say where these modalities, and any file of claims, are.
std::vector<std::string> with_modality_folders(std::vector<std::string> settings, const ModalityFolders& folders,
                                               const std::optional<fs::path>& claims = {});

}  // namespace miva
