#pragma once

#include "base/files.h"
#include "data/splits.h"

namespace miva {

// Paths inside a data folder.
constexpr const char* kEgo4dTrain = "mida/ego4d/splits/train.json";
constexpr const char* kEgo4dDev = "mida/ego4d/splits/val.json";
constexpr const char* kYoutubeTrain = "werewolf-among-us/Youtube/split/train.json";

// The benchmark's protocol: train and dev are the games that labels.jsonl lists; the tests are "Ego4D" and "YouTube".
// Ego4D's published split has training games from the test recordings, which are left out unless `shared_recordings`.
Splits read_protocol(const fs::path& data, bool shared_recordings);

// "Ego4D" or "YouTube", for one of those train and dev games; empty for any other.
std::string protocol_part(const Game& game);

}  // namespace miva
