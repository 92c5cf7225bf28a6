#include "eval/contest.h"

#include <algorithm>

#include "base/text.h"
#include "data/corpus.h"
#include "data/test_games.h"

namespace miva {
namespace {

constexpr Format kAboutFormat{"miva-about", 1};

fs::path about_path(const fs::path& predictions) { return fs::path(predictions).replace_extension(".about.json"); }
std::string print_of(std::string_view bytes) { return fmt::format("{:016x}", fingerprint(bytes)); }

Summary summarize_seeds(const std::vector<std::vector<Prediction>>& seeds, const std::vector<Game>& games,
                        const Schema& schema, std::optional<int> fallback = std::nullopt) {
  std::vector<Answers> answers;
  answers.reserve(seeds.size());
  for (const auto& predictions : seeds) answers.push_back(make_answers(games, predictions, schema, fallback));
  return summarize(answers, schema);
}

Entrant describe_file(const std::string& name, const fs::path& path, const Predictions& predictions) {
  Entrant entrant{.name = path.stem().string(),
                  .rule = "-",
                  .sees = "not stated",
                  .track = predictions.track.value_or("not stated"),
                  .seeds = {predictions.lines}};
  if (const std::string place = about_path(path); fs::exists(place)) {
    const Json about = read_json(place);
    check_format(about, kAboutFormat, place);
    if (member_as<std::string>(about, "predictions", place) == print_of(read_bytes(path))) {
      for (const auto& [key, value] : {std::pair{"name", &entrant.name},
                                       {"rule", &entrant.rule},
                                       {"sees", &entrant.sees},
                                       {"track", &entrant.track}}) {
        *value = member_as<std::string>(about, key, place);
      }
    }
  }
  if (!name.empty()) entrant.name = name;
  return entrant;
}

// Other people's files may keep the prefix of the benchmark's file names, or its %20s.
std::string bare_id(const Game& game) {
  std::string id = plain_id(game.id);
  for (const std::string_view prefix : {"labeled_ego4d_", "youtube_"}) {
    if (id.starts_with(prefix)) id.erase(0, prefix.size());
  }
  return id;
}

std::string identity(const Game& game) {
  std::string text = bare_id(game) + ":";
  for (const Label& label : game.labels) text += std::to_string(label.veracity.value_or(9));
  return text;
}

std::string benchmark_corpus(const Game& game) {
  const auto* test = std::ranges::find(kTestGames, bare_id(game), &TestGame::id);
  if (test == kTestGames.end()) return "";
  return test->corpus == "ego4d" ? "Ego4D" : "YouTube";
}

// The entrant's answers to `wanted`, if those are all among its `games`.
std::optional<Entrant> narrowed(Entrant entrant, const std::vector<Game>& games, const std::vector<Game>& wanted) {
  std::map<std::string, ptrdiff_t> starts;
  for (ptrdiff_t start = 0; const Game& game : games)
    starts[identity(game)] = std::exchange(start, start + std::ssize(game.labels));
  if (!std::ranges::all_of(wanted, [&](const Game& game) { return starts.contains(identity(game)); }))
    return std::nullopt;
  for (auto* seeds : {&entrant.seeds, &entrant.argmax}) {
    for (std::vector<Prediction>& predictions : *seeds) {
      const std::vector<Prediction> all = std::exchange(predictions, {});
      for (const Game& game : wanted)
        std::copy_n(all.begin() + starts[identity(game)], game.labels.size(), std::back_inserter(predictions));
    }
  }
  return entrant;
}

void enter_part(Contest part, std::vector<Contest>& contests) {
  const Entrant entrant = part.entrants.front();
  const auto fits = [&](const Contest& contest) {
    return contest.schema.classes.size() == part.schema.classes.size() &&
           contest.schema.strategies.size() == part.schema.strategies.size();
  };
  for (Contest& contest : contests) {
    if (!fits(contest) || contest.games.size() != part.games.size()) continue;
    if (const auto joined = narrowed(entrant, part.games, contest.games)) return contest.entrants.push_back(*joined);
  }
  for (const Contest& contest : contests) {
    if (!fits(contest) || part.entrants.size() > 1) continue;
    for (const Entrant& other : contest.entrants) {
      if (const auto joined = narrowed(other, contest.games, part.games))
        part.entrants.insert(part.entrants.end() - 1, *joined);
    }
    if (part.entrants.size() == 1) continue;
    part.name = fmt::format("{}, {} of its games", contest.name, part.games.size());
    part.simulated = contest.simulated;
    part.habits = contest.habits;
  }
  contests.push_back(std::move(part));
}

}  // namespace

std::string full_name(const Entrant& entrant) {
  if (entrant.sees == "not stated") return entrant.name + (entrant.track == "oracle" ? " (oracle)" : "");
  return fmt::format("{} ({}{})", entrant.name, entrant.sees,
                     entrant.rule.ends_with("-shot") ? ", " + entrant.rule : "");
}

int fallback_class(const Schema& schema) { return schema.classes.size() > kNeutral ? kNeutral : kTruth; }

std::vector<System> systems_of(const Entrant& entrant, const std::vector<Game>& games, const Schema& schema) {
  const std::string name =
      entrant.seeds.size() > 1 ? fmt::format("{}, {} seeds", entrant.name, entrant.seeds.size()) : entrant.name;
  std::vector<System> systems;
  const auto add = [&](const std::string& rule, Summary summary) {
    systems.push_back({name, rule, entrant.sees, std::move(summary), entrant.track});
  };
  if (!entrant.argmax.empty()) add("argmax", summarize_seeds(entrant.argmax, games, schema));
  const size_t errors =
      std::ranges::count_if(entrant.seeds.front(), [](const Prediction& p) { return !p.error.empty(); });
  const std::string before = entrant.rule == "-" ? "" : entrant.rule + ", ";
  add(errors == 0 ? entrant.rule : fmt::format("{}without {} unanswered", before, errors),
      summarize_seeds(entrant.seeds, games, schema));
  if (errors == 0) return systems;
  const int fallback = fallback_class(schema);
  add(fmt::format("{}{} unanswered as {}", before, errors, schema.classes[fallback]),
      summarize_seeds(entrant.seeds, games, schema, fallback));
  return systems;
}

SplitResults results_of(const Contest& contest) {
  SplitResults results{contest.name, constant_systems(contest.games, contest.schema)};
  for (const Entrant& entrant : contest.entrants)
    std::ranges::move(systems_of(entrant, contest.games, contest.schema), std::back_inserter(results.systems));
  return results;
}

PredictionsOutput::PredictionsOutput(const fs::path& named, const std::vector<fs::path>& inputs)
    : csv_(named, kPredictionsFile, inputs) {
  const auto is_ours = [](std::string_view bytes) { return bytes.find(kAboutFormat.name) != std::string_view::npos; };
  if (!csv_.is_stream()) about_.emplace(about_path(named), OutputKind{"a description of predictions", is_ours});
}

void PredictionsOutput::write(const std::vector<Game>& games, const Entrant& entrant, const Schema& schema) const {
  const std::string csv = predictions_csv(games, entrant.seeds.front(), schema);
  csv_.write(csv);
  if (!about_) return;
  Json about = format_header(kAboutFormat);
  about.update({{"predictions", print_of(csv)},
                {"name", entrant.name},
                {"rule", entrant.rule},
                {"sees", entrant.sees},
                {"track", entrant.track}});
  about_->write(json_text(about));
}

void enter_files(const std::vector<std::pair<std::string, fs::path>>& named_files, std::vector<Contest>& contests) {
  std::vector<Contest> parts;
  for (const auto& [name, path] : named_files) {
    const Schema schema = predictions_schema(path);
    const Predictions predictions = read_predictions(path, schema);
    const Entrant whole = describe_file(name, path, predictions);
    std::map<std::string, std::vector<Game>> corpora;
    for (const Game& game : predictions.games) corpora[benchmark_corpus(game)].push_back(game);
    for (const auto& [corpus, games] : corpora) {
      const bool simulated =
          std::ranges::all_of(games, [](const Game& game) { return game.id.starts_with("simulated-"); });
      parts.push_back({.name = corpus.empty() ? "the games of " + path.filename().string() : corpus,
                       .schema = schema,
                       .games = games,
                       .simulated = simulated,
                       .is_benchmark = !corpus.empty(),
                       .corpus = corpus,
                       .entrants = {narrowed(whole, predictions.games, games).value_or(whole)}});
    }
  }
  std::ranges::stable_sort(parts, std::greater(), [](const Contest& part) { return part.games.size(); });
  for (Contest& part : parts) enter_part(std::move(part), contests);
}

}  // namespace miva
