#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/json.h"
#include "data/lineage.h"
#include "data/schema.h"
#include "data/track.h"
#include "data/verdict.h"
#include "data/video_settings.h"
#include "game/one_night/priors.h"
#include "models/encoders/tokenizer.h"

namespace miva {

constexpr Format kModelFormat{"miva-model", 3};

// Seats beyond these share embeddings. Who spoke and who was named is still told apart exactly in the history.
constexpr int kSeats = 12;

struct EncoderShape {
  std::string family = "t5";  // or "bert", which covers XLM-R
  std::string activation = "gelu_tanh";
  bool gated = true;
  bool xlm_r_ids = false;
  int vocabulary = 0;
  int width = 0;
  int layers = 0;
  int heads = 0;
  int head_width = 0;
  int inner_width = 0;
  int positions = 32;          // T5: buckets of distance; BERT: rows of the position table
  int longest_distance = 128;  // T5
  int first_position = 0;      // XLM-R counts from 2
  double epsilon = 1e-6;

  IdLayout id_layout() const { return xlm_r_ids ? IdLayout::kXlmR : IdLayout::kPlain; }
};

struct ModelOptions {
  Track track = Track::kPublic;
  int width = 192;
  int history_layers = 2;  // 0 for no history
  int heads = 4;
  int window = 32;          // lines that one history layer attends to, the current one included
  int line_tokens = 96;     // a longer line is encoded in parts of this length
  int context_tokens = 12;  // of the line before, which the encoder reads in front of a short line
  int short_line_tokens = 5;
  std::string lie_head = "shallow";  // or "deep", which lets the lie loss train the whole network
  bool state = true;                 // seats, clock and claims
  bool beliefs = true;               // about the deal, as a part of the state
  bool face = true;                  // if the training games have it
  bool body = true;
};

// What the training games had, besides text. A width of 0 means that the model has never seen that modality.
struct Modalities {
  bool clock = false;
  int face_width = 0;
  int body_width = 0;
  int numbers_width = 0;
};

// All that defines a trained model, apart from its weights and tokenizer: model.json.
struct ModelSpec {
  Schema schema;
  EncoderShape encoder;
  ModelOptions options;
  Modalities modalities;
  Thresholds thresholds;
  std::optional<VideoSettings> video;  // that made the face and body features, if they came from video
  std::optional<Priors> priors;        // behind the beliefs, if the model has them
  // Taken off a corpus's numbers while they are doubles, since a float has too few digits for 1e9 and a little.
  std::vector<double> number_centres;
  // Without a record, whether it takes the roster from the Speaker column or gets to know each player as they speak.
  bool roster_from_speakers = true;
  std::optional<Lineage> lineage;  // if it is known
};

void describe(Fields& fields, EncoderShape& shape);
void describe(Fields& fields, ModelOptions& options);
void describe(Fields& fields, Modalities& modalities);

nlohmann::ordered_json spec_json(ModelSpec spec);
ModelSpec read_spec(const nlohmann::ordered_json& json, const std::string& place);

// What the model is given, as in "text + state" or "the line alone".
std::string what_it_sees(const ModelSpec& spec, bool with_video);

}  // namespace miva
