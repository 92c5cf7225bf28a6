#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "data/game.h"
#include "data/schema.h"

namespace miva {

// A CSV of lines drawn at random, for a person to label. It shows what the speaker knew, and not the present label.
std::string review_sample(const std::vector<Game>& games, size_t lines, uint64_t seed);

struct Agreement {
  std::vector<std::vector<long>> confusion;  // [first][second], on the lines that both label

  long lines() const;
  double share() const;
  std::optional<double> kappa() const;  // Cohen's; nothing if chance alone would agree on every line
};

// `other` is a filled-in sample, or the same games with other labels. Refuses one whose lines differ.
Agreement compare_labels(const std::vector<Game>& games, const fs::path& other, const FileOptions& files = {});

std::string agreement_text(const Agreement& agreement);
Json agreement_json(const Agreement& agreement);

}  // namespace miva
