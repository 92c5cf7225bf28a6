#pragma once

#include "data/claims_file.h"
#include "llm/chat.h"
#include "llm/prompts.h"

namespace miva {

struct TaggedGame {
  ClaimsByLine claims;
  std::vector<std::string> errors;  // why, for each line that has no answer
};

// One question for each line. It has the players and the lines before, and so no card and no later line.
TaggedGame ask_for_claims(const Table& table, const Schema& schema, const Prompts& prompts, Chat& chat);

}  // namespace miva
