#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/fields.h"

namespace miva {

// How much a model, or one of its inputs, knows. Each track may know all that those before it know.
enum class Track : unsigned char {
  kPublic,     // what someone at the table knows when the line ends
  kHindsight,  // the whole discussion, up to the vote
  kOracle,     // what the speaker knew
};

std::string track_name(Track track);
std::string track_name(std::optional<Track> track);  // "not stated" if there is none
std::optional<Track> track_named(std::string_view name);
std::string with_track(const std::string& name, Track track);  // "miva (oracle)", and the name alone if it is public

void describe(Fields& fields, Track& track);  // as the key "track"

}  // namespace miva
