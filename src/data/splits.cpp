#include "data/splits.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/leaks.h"
#include "data/player_splits.h"
#include "data/teams.h"

namespace miva {
namespace {

bool labels_lines(const Game& game) { return have_veracity({&game, 1}); }

// Which of a corpus's games can be scored: those with labels for lines or, if it has none, for players.
auto scorable_among(const std::vector<Game>& games) { return have_veracity(games) ? labels_lines : labels_players; }

// Takes up to `count` games that have not been seen out of `games`.
std::vector<Game> hold_out(std::vector<Game>& games, size_t count, const SeenGames& seen, const std::string& place) {
  const auto is_labelled = scorable_among(games);
  std::vector<Game> taken;
  for (Game& game : std::exchange(games, {})) {
    const bool is_wanted = taken.size() < count && is_labelled(game) && seen.find(game) == nullptr;
    (is_wanted ? taken : games).push_back(std::move(game));
  }
  if (taken.empty() && std::ranges::any_of(games, is_labelled)) {
    refuse(
        "the model that this run starts from has seen the games of {}, which leaves too few for dev and test; add "
        "games, or start from another model",
        place);
  }
  return taken;
}

Splits split_as_marked(std::vector<Game> games, const SplitPlan& plan, const std::string& place) {
  if (plan.by_player)
    refuse("{} marks its own train, dev and test games; set data.split_by to game, or take the marks off", place);
  Splits splits;
  TestSet test{.name = "test"};
  for (Game& game : games) {
    if (game.split.empty())
      refuse("{}: {} has no split, and other games have; give it train, dev or test", game.source, game.id);
    auto& held_out = game.split == "test" ? test.games : splits.dev;
    (game.split == "train" ? splits.train : held_out).push_back(std::move(game));
  }
  if (splits.train.empty())
    refuse("{}: every game is marked as dev or test, by its split or its file's name; mark some as train", place);
  refuse_spread_games(splits.train, splits.dev);
  refuse_spread_games(splits.train, test.games);
  if (!test.games.empty()) splits.tests.push_back(std::move(test));
  if (splits.dev.empty()) {
    if (splits.train.size() < 2)
      refuse("{} has no dev games, and too few training games to spare one; add some", place);
    Random{plan.seed}.shuffle(splits.train);
    splits.dev = hold_out(splits.train, std::max<size_t>(1, splits.train.size() / kHeldOutOneIn),
                          {plan.seen, SeenGames::kTrained}, place);
    splits.drawn = true;
  }
  return splits;
}

Splits split_as_drawn(std::vector<Game> games, const SplitPlan& plan, const std::string& place) {
  std::map<std::string, Game*> by_id;
  for (Game& game : games) by_id[game.id] = &game;
  const auto take = [&](const char* split) {
    std::vector<Game> taken;
    for (const std::string& id : plan.drawn.at(split)) {
      if (plan.added.contains(id) && !by_id.contains(id)) continue;
      if (!by_id.contains(id))
        refuse("{} no longer has the {} game {}; point --data at the run's own data", place, split, id);
      taken.push_back(std::move(*by_id.extract(id).mapped()));
    }
    return taken;
  };
  Splits splits{.train = take("train"), .dev = take("dev"), .drawn = true};
  if (std::vector<Game> test = take("test"); !test.empty()) splits.tests = {{"test", std::move(test)}};
  return splits;
}

Splits split_by_game(std::vector<Game> games, const SplitPlan& plan, const std::string& place) {
  if (!plan.drawn.empty()) return split_as_drawn(std::move(games), plan, place);
  const size_t labelled = std::ranges::count_if(games, scorable_among(games));
  // Fine-tuning can do without a test of its own.
  if (std::cmp_less(labelled, plan.seen.empty() ? 3 : 2)) {
    refuse(
        "{} has {} games with a Truthfulness label, or else a Team or Role; train, dev and test need one each. Add "
        "games, name the label and "
        "game columns under corpus.columns, or set data.split_by to player",
        place, labelled);
  }
  Random{plan.seed}.shuffle(games);
  const size_t count = std::max<size_t>(1, labelled / kHeldOutOneIn);
  Splits splits{.dev = hold_out(games, count, {plan.seen, SeenGames::kTrained}, place), .drawn = true};
  if (labelled > 2)
    splits.tests = {{"test", hold_out(games, count, {plan.seen, SeenGames::kTrainedOrChosenOn}, place)}};
  splits.train = std::move(games);
  return splits;
}

size_t count_recordings(const std::vector<Game>& games) {
  std::set<std::string> recordings;
  for (const Game& game : games) recordings.insert(recording_of(game.id));
  return recordings.size();
}

// For each game, one of `count` parts that have about as many lines. The games are sorted by recording.
std::vector<size_t> cut_by_recording(std::vector<Game>& games, size_t count) {
  std::ranges::stable_sort(games, {}, [](const Game& game) { return recording_of(game.id); });
  std::vector<size_t> lines(count);
  std::vector<size_t> parts;
  for (size_t at = 0; at < games.size(); ++at) {
    const bool goes_on = at > 0 && recording_of(games[at].id) == recording_of(games[at - 1].id);
    parts.push_back(goes_on ? parts.back() : std::ranges::min_element(lines) - lines.begin());
    lines[parts.back()] += games[at].table.lines.size();
  }
  return parts;
}

void move_part_to_dev(const std::vector<size_t>& parts, size_t part, Splits& splits) {
  for (size_t at = 0; Game& game : std::exchange(splits.train, {}))
    (parts[at++] == part ? splits.dev : splits.train).push_back(std::move(game));
}

}  // namespace

Splits assign_splits(std::vector<Game> games, const SplitPlan& plan, const std::string& place) {
  if (!std::ranges::all_of(games, &std::string::empty, &Game::split))
    return split_as_marked(std::move(games), plan, place);
  return plan.by_player ? split_by_player(games, plan, place) : split_by_game(std::move(games), plan, place);
}

void refold(Splits& splits, int folds, int fold) {
  std::ranges::move(std::exchange(splits.dev, {}), std::back_inserter(splits.train));
  if (const size_t recordings = count_recordings(splits.train); std::cmp_less(recordings, folds))
    refuse("data.folds is {} and there are {} recordings; lower it", folds, recordings);
  move_part_to_dev(cut_by_recording(splits.train, folds), fold - 1, splits);
}

void set_fold_aside(Splits& splits) {
  splits.fold = std::exchange(splits.dev, {});
  const size_t recordings = count_recordings(splits.train);
  if (recordings < 2)
    refuse(
        "outside this fold there is one recording, and training and choosing need one each; raise data.folds, or add "
        "games");
  const std::vector<size_t> parts = cut_by_recording(splits.train, std::min(recordings, kHeldOutOneIn));
  const auto has_lie = [](const Game& game) { return std::ranges::count(game.labels, kLie, &Label::veracity) > 0; };
  const auto with_lie = std::ranges::find_if(splits.train, has_lie);
  move_part_to_dev(parts, with_lie == splits.train.end() ? 0 : parts[with_lie - splits.train.begin()], splits);
}

void keep_training_share(Splits& splits, double share, uint64_t seed) {
  std::vector<size_t> ranks(splits.train.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  Random{seed, fingerprint("share")}.shuffle(ranks);
  const size_t count = std::max(1L, std::lround(share * static_cast<double>(ranks.size())));
  for (size_t at = 0; Game& game : std::exchange(splits.train, {})) {
    if (ranks[at++] < count) splits.train.push_back(std::move(game));
  }
}

std::vector<Game> marked_for_training(std::vector<Game> games) {
  const bool marks_any = !std::ranges::all_of(games, &std::string::empty, &Game::split);
  std::erase_if(games, [&](const Game& game) { return marks_any && game.split != "train"; });
  return games;
}

std::vector<const Game*> games_not_for_test(const std::vector<Game>& games) {
  std::vector<const Game*> found;
  for (const Game& game : games) {
    if (game.split != "test") found.push_back(&game);
  }
  return found;
}

}  // namespace miva
