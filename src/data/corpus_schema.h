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

// The schema by `options`, then by the folder's corpus.json, and then by what the files hold.
Schema find_schema(const fs::path& input, const CorpusOptions& options = {});

// As in "classes TRUE, FALSE; no strategies; 13 roles".
std::string schema_summary(const Schema& schema);

}  // namespace miva
