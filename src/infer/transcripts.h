#pragma once

#include "eval/predictions.h"
#include "infer/predictor.h"
#include "runs/modality_sources.h"

namespace miva {

// The games of `input` as this model reads them, with the modalities that are given.
std::vector<Game> read_games_for(const ModelSpec& spec, const fs::path& input, const FileOptions& files,
                                 const ModalitySources& sources);
void add_modalities_for(const ModelSpec& spec, std::vector<Game>& games, const std::string& name,
                        const ModalitySources& sources);

struct GamePredictions {
  std::vector<Prediction> lines;                    // of all the games
  std::vector<std::vector<PlayerVerdict>> players;  // by game
};

// `argmax` leaves out the thresholds and calibration from dev.
GamePredictions predict_games(const Predictor& predictor, const std::vector<Game>& games, bool argmax);

}  // namespace miva
