#include "data/fingerprints.h"

#include <fmt/ranges.h>

#include "base/text.h"

namespace miva {

std::string games_fingerprint(std::span<const Game> games) {
  uint64_t print = fingerprint("");
  const auto add = [&](std::string_view text) { print = fingerprint("\n", fingerprint(text, print)); };
  for (const Game& game : games) {
    add(game.id);
    for (const std::string& card : game.secrets.dealt) add(card);
    for (const Line& line : game.table.lines) add(fmt::format("{} {}: {}", line.timestamp, line.speaker, line.text));
    for (const Label& label : game.labels) {
      std::string marks = std::to_string(label.veracity.value_or(-1));
      for (const bool used : label.strategies.value_or(Strategies())) marks += used ? '+' : '-';
      add(marks);
    }
  }
  return fmt::format("{:016x}", print);
}

std::string whole_fingerprint(const Game& game) {
  const Roster& roster = game.table.roster;
  uint64_t print = fingerprint(fmt::format("{} {} {} {} {}", games_fingerprint({&game, 1}), roster.players,
                                           roster.aliases, roster.deck, game.secrets.held));
  for (const Line& line : game.table.lines) {
    for (const auto& values :
         {std::vector<float>(line.numbers.begin(), line.numbers.end()), line.face.read(), line.body.read()}) {
      print = fingerprint({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)}, print);
    }
  }
  return fmt::format("{:016x}", print);
}

}  // namespace miva
