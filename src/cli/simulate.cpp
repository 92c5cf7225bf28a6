#include <climits>
#include <memory>

#include "base/progress.h"
#include "cli/command.h"
#include "data/corpus.h"
#include "game/one_night/simulator.h"

namespace miva {

void add_simulate(const Command& miva) {
  struct Arguments {
    SimulationOptions simulation;
    std::string out;
  };
  const auto arguments = std::make_shared<Arguments>();
  const Command command = miva.add("simulate", "Write simulated games with exact labels");
  command.option("--games", arguments->simulation.games, 1, 100000, "How many");
  command.option("--seed", arguments->simulation.seed, 0, INT_MAX, "The same seed gives the same games");
  command.required("--out", arguments->out, "A new folder");
  command.action([arguments] {
    const auto games = simulate_games(arguments->simulation);
    write_simulated_corpus(games, werewolf_schema(), arguments->out);
    note("wrote {} simulated games ({} lines) to {}", games.size(), count_lines(games), arguments->out);
  });
}

}  // namespace miva
