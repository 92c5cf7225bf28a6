#include "eval/contest.h"

#include <algorithm>

#include "base/text.h"
#include "data/corpora/test_games.h"
#include "data/corpus.h"
#include "eval/alignment.h"

namespace miva {
namespace {

constexpr Format kAboutFormat{"miva-about", 1};

fs::path about_path(const fs::path& predictions) { return fs::path(predictions).replace_extension(".about.json"); }
std::string print_of(std::string_view bytes) { return fmt::format("{:016x}", fingerprint(bytes)); }

std::vector<Answers> answers_of_seeds(const std::vector<std::vector<Prediction>>& seeds,
                                      const std::vector<Game>& games) {
  std::vector<Answers> answers;
  answers.reserve(seeds.size());
  for (const auto& predictions : seeds) answers.push_back(make_answers(games, predictions));
  return answers;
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

std::vector<fs::path> sources_of(const std::vector<Game>& games) {
  std::vector<fs::path> sources;
  std::ranges::transform(games, std::back_inserter(sources), &Game::source);
  return sources;
}

std::string identity(const Game& game) {
  std::string text = bare_id(game.id) + ":";
  for (const Label& label : game.labels) text += std::to_string(label.veracity.value_or(9));
  return text;
}

std::string benchmark_corpus(const Game& game) {
  const TestGame* test = find_test_game(game.id);
  if (test == nullptr) return "";
  return test->corpus == "ego4d" ? "Ego4D" : "YouTube";
}

// The entrant's answers to `wanted`, if those are all among its `games`.
std::optional<Entrant> narrowed(Entrant entrant, const std::vector<Game>& games, const std::vector<Game>& wanted) {
  std::map<std::string, ptrdiff_t> starts;
  std::map<std::string, const Game*> answered;
  for (ptrdiff_t start = 0; const Game& game : games) {
    starts[identity(game)] = std::exchange(start, start + std::ssize(game.labels));
    answered[identity(game)] = &game;
  }
  const auto is_answered = [&](const Game& game) {
    return answered.contains(identity(game)) && has_same_gold(*answered[identity(game)], game);
  };
  if (!std::ranges::all_of(wanted, is_answered)) return std::nullopt;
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

std::vector<System> constant_systems(const std::vector<Game>& games, const Schema& schema) {
  std::vector<System> systems;
  for (const int veracity : {kNeutral, kTruth}) {
    if (std::cmp_greater_equal(veracity, schema.classes.size())) continue;
    systems.push_back(
        {"always " + schema.classes[veracity], "-", "nothing", summarize({constant_answers(games, veracity)}, schema)});
  }
  return systems;
}

std::string full_name(const Entrant& entrant) {
  if (entrant.sees == "not stated") return entrant.name + (entrant.track == "oracle" ? " (oracle)" : "");
  return fmt::format("{} ({}{})", entrant.name, entrant.sees,
                     entrant.rule.ends_with("-shot") ? ", " + entrant.rule : "");
}

std::string checked_corpus(const std::string& name, const std::vector<Game>& games) {
  const bool is_altered = std::ranges::count(games, Likeness::kOtherLabels, compare_with_benchmark) > 0;
  return !is_altered && (name == "Ego4D" || name == "YouTube") ? name : "";
}

bool has_the_papers_lines(const Contest& contest) {
  const auto ego4d_games = std::ranges::count(kTestGames, "ego4d", &TestGame::corpus);
  return contest.corpus == "Ego4D" && std::ssize(contest.games) == ego4d_games &&
         std::ranges::count(contest.games, Likeness::kSame, compare_with_benchmark) == ego4d_games;
}

std::string caveat_of(const Contest& contest) {
  const char* labels = contest.is_benchmark ? " Their veracity is model-labelled." : "";
  if (contest.is_pooled)
    return fmt::format("Each of these games is answered by the run that was neither trained nor chosen on it.{}",
                       labels);
  if (contest.name == "dev")
    return fmt::format("The epoch and the thresholds were chosen on these games, which flatters the runs.{}", labels);
  if (has_the_papers_lines(contest)) return "The published figures (arXiv 2510.27195) are on these same lines.";
  if (!contest.corpus.empty())
    return "The published figures (arXiv 2510.27195) are on other lines, so they are only indicative.";
  if (std::ranges::count(contest.games, Likeness::kOtherLabels, compare_with_benchmark) == 0) return "";
  return "These gold labels differ from the benchmark's, so the figures cannot be compared with published ones.";
}

std::vector<System> systems_of(const Entrant& entrant, const std::vector<Game>& games, const Schema& schema) {
  const std::string name =
      entrant.seeds.size() > 1 ? fmt::format("{}, {} seeds", entrant.name, entrant.seeds.size()) : entrant.name;
  std::vector<System> systems;
  const auto add = [&](const std::string& rule, Summary summary) {
    systems.push_back({name, rule, entrant.sees, std::move(summary), entrant.track});
  };
  if (!entrant.argmax.empty()) add("argmax", summarize(answers_of_seeds(entrant.argmax, games), schema));
  std::vector<Answers> seeds = answers_of_seeds(entrant.seeds, games);
  const size_t unanswered = count_unanswered_lines(seeds.front());
  const std::string before = entrant.rule == "-" ? "" : entrant.rule + ", ";
  add(unanswered == 0 ? entrant.rule : fmt::format("{}{} unanswered as wrong", before, unanswered),
      summarize(seeds, schema));
  if (unanswered == 0) return systems;
  for (Answers& answers : seeds) answers = answered_only(answers);
  add(fmt::format("{}without {} unanswered, as the benchmark scores", before, unanswered), summarize(seeds, schema));
  return systems;
}

SplitResults results_of(const Contest& contest) {
  SplitResults results{contest.name, constant_systems(contest.games, contest.schema), contest.corpus,
                       caveat_of(contest)};
  for (const Entrant& entrant : contest.entrants)
    std::ranges::move(systems_of(entrant, contest.games, contest.schema), std::back_inserter(results.systems));
  return results;
}

PredictionsOutput::PredictionsOutput(const fs::path& named, const std::vector<Game>& games)
    : csv_(named, kPredictionsFile, sources_of(games)) {
  refuse_to_lose_labels(csv_, games, werewolf_schema());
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

void enter_files(const std::vector<std::pair<std::string, fs::path>>& named_files, std::vector<Contest>& contests,
                 const std::string& encoding) {
  std::vector<Schema> schemas;
  std::vector<Predictions> files;
  files.reserve(named_files.size());
  for (const auto& [name, path] : named_files)
    files.push_back(read_predictions(path, schemas.emplace_back(predictions_schema(path, encoding))));
  std::vector<Game> known;
  for (const Contest& contest : contests) known.insert(known.end(), contest.games.begin(), contest.games.end());
  align_rows(files, known);

  std::vector<Contest> parts;
  for (size_t file = 0; file < files.size(); ++file) {
    const auto& [name, path] = named_files[file];
    const Schema& schema = schemas[file];
    const Predictions& predictions = files[file];
    const Entrant whole = describe_file(name, path, predictions);
    std::map<std::string, std::vector<Game>> corpora;
    for (const Game& game : predictions.games) corpora[benchmark_corpus(game)].push_back(game);
    for (const auto& [named, games] : corpora) {
      const std::string corpus = checked_corpus(named, games);
      const std::string own_name =
          fmt::format("the {}games of {}", named.empty() ? "" : named + " ", path.filename().string());
      const bool simulated =
          std::ranges::all_of(games, [](const Game& game) { return game.id.starts_with("simulated-"); });
      parts.push_back({.name = corpus.empty() ? own_name : corpus,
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
