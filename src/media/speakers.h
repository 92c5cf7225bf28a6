#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "data/features.h"

namespace miva {

// Which tracks each player is, as a user wrote it: {"Ana": 1, "Bram": [2, 5], "Cleo": null}. By folded name.
using SeatMap = std::map<std::string, std::vector<int>>;

// Refuses a name that is not at this table.
SeatMap read_seat_map(const fs::path& path, const Table& table);

struct Match {
  Sighting sighting = Sighting::kUnsure;
  int track = 0;
  double confidence = 0;
};

// Learns, line by line, whose mouth moves more when a player speaks than when the others do.
class SpeakerMatcher {
 public:
  SpeakerMatcher(SeatMap seat_map, double least_confidence);

  // `mouths` has the mouth motion of each track that was on screen during the line, or NaN where it is unknown.
  Match add(const std::string& player, const std::map<int, float>& mouths);

 private:
  struct Moments {
    double count = 0;
    double sum = 0;
    double squares = 0;
  };

  double evidence(const std::string& player, int track) const;
  Match likeliest(const std::string& player, const std::vector<int>& tracks) const;

  SeatMap seat_map_;
  std::set<int> mapped_;
  double least_confidence_;
  std::map<int, std::map<std::string, Moments>> mouths_;  // by track, then by who was speaking
};

}  // namespace miva
