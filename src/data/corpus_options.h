#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "data/game.h"
#include "data/schema.h"

namespace miva {

// What a user says of their corpus. docs/your-own-game.md explains each key.
struct CorpusOptions {
  std::optional<std::vector<std::string>> classes;
  std::optional<std::vector<std::string>> strategies;
  std::optional<std::vector<std::string>> numbers;
  std::string roles;  // as JSON
  Columns columns;
  FileOptions files;
};

void describe(Fields& fields, CorpusOptions& options);

// `known`, under the corpus.json in or beside `input`, under whatever `given` changes.
CorpusOptions options_for(const fs::path& input, const CorpusOptions& given, CorpusOptions known = {});

// The schema with which `input` is read for a model that has `known`: its columns and files are as `options_for` says.
Schema schema_beside(const fs::path& input, Schema known, const CorpusOptions& given);

// Refuses a name of `given.speakers` that no game has, since its id must then be misspelt.
void refuse_unused_speakers(const std::vector<Game>& games, const FileOptions& given);

}  // namespace miva
