#include "data/track.h"

#include <algorithm>
#include <array>

namespace miva {
namespace {

constexpr std::array kTrackNames = {"public", "hindsight", "oracle"};

}  // namespace

std::string track_name(Track track) { return kTrackNames.at(static_cast<size_t>(track)); }

std::string track_name(std::optional<Track> track) { return track ? track_name(*track) : "not stated"; }

std::optional<Track> track_named(std::string_view name) {
  const auto* const found = std::ranges::find(kTrackNames, name);
  if (found == kTrackNames.end()) return std::nullopt;
  return static_cast<Track>(found - kTrackNames.begin());
}

std::string with_track(const std::string& name, Track track) {
  return track == Track::kPublic ? name : name + " (" + track_name(track) + ")";
}

void describe(Fields& fields, Track& track) {
  std::string name = track_name(track);
  fields.choice("track", name, {kTrackNames.begin(), kTrackNames.end()});
  track = track_named(name).value_or(track);
}

}  // namespace miva
