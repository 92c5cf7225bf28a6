#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "data/schema.h"

namespace miva {

// What a user says of their corpus. docs/your-own-game.md explains each key.
struct CorpusOptions {
  std::optional<std::vector<std::string>> classes;
  std::optional<std::vector<std::string>> strategies;
  std::optional<std::vector<std::string>> numbers;
  std::string roles;  // as JSON
  Columns columns;
};

void describe(Fields& fields, CorpusOptions& options);

// The schema by `options`, then by the folder's corpus.json, and then by what the files hold. Refuses a column that is
// named and not there, unless `input` is one file that is only to be looked at, and corpus.json is for its neighbours.
enum class Purpose : unsigned char { kTraining, kLooking };
Schema find_schema(const fs::path& input, const CorpusOptions& options = {}, Purpose purpose = Purpose::kTraining);

// As in "classes TRUE, FALSE; no strategies; 13 roles".
std::string schema_summary(const Schema& schema);

}  // namespace miva
