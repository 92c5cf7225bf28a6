#pragma once

#include <fmt/format.h>

#include "data/corpus.h"
#include "data/corpus_schema.h"
#include "support/support.h"

namespace miva {

using Talk = std::vector<std::string>;

inline std::vector<Game> games_in(const fs::path& input, const FileOptions& files = {}) {
  return read_corpus(input, find_schema(input, {.files = files}));
}

// Each line as "4.2-6.1 Ana: Hello.", with as many of its times as it has.
inline Talk talk_in(const fs::path& input, const FileOptions& files = {}) {
  Talk talk;
  for (const Game& game : games_in(input, files)) {
    for (const Line& line : game.table.lines) {
      const std::string end = line.end ? fmt::format("-{:g}", *line.end) : "";
      talk.push_back(fmt::format("{}{}: {}", line.seconds ? fmt::format("{:g}{} ", *line.seconds, end) : "",
                                 line.speaker, line.text));
    }
  }
  return talk;
}

inline Talk talk_of(const char* name, std::string_view text, const FileOptions& files = {}) {
  return talk_in(Scratch().write(name, text), files);
}

inline std::string refusal_of(const char* name, std::string_view text, const FileOptions& files = {}) {
  return refusal([&] { talk_of(name, text, files); });
}

}  // namespace miva
