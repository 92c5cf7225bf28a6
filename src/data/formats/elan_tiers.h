#pragma once

#include "data/formats/sheet.h"

namespace miva {

// An annotation of ELAN's, from either of its formats.
struct TierEntry {
  int number = 0;
  std::string tier;
  std::string participant;
  bool has_parent = false;  // as a tier of words, glosses or labels has
  double start = 0;
  double end = 0;
  std::string text;
};

// The tiers of speech, as turns in the order of their starts. Refuses if it is in doubt which those are.
Sheet tier_sheet(const TextFile& file, std::vector<TierEntry> entries, const char* unit);

}  // namespace miva
