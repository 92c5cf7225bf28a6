#include "eval/submitted_files.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "data/corpora/test_games.h"
#include "eval/alignment.h"
#include "eval/line_ids.h"

namespace miva {
namespace {

constexpr Format kAboutFormat{"miva-about", 1};

fs::path about_path(const fs::path& predictions) { return fs::path(predictions).replace_extension(".about.json"); }
std::string print_of(std::string_view bytes) { return fmt::format("{:016x}", fingerprint(bytes)); }

Submission describe_file(const SubmittedFile& file, const Predictions& predictions) {
  const fs::path& path = file.path;
  Submission submission{.name = path.stem().string(),
                        .rule = "-",
                        .sees = "not stated",
                        .track = predictions.track,
                        .seeds = {predictions.lines}};
  if (const std::string place = about_path(path); fs::exists(place)) {
    const Json about = read_json(place);
    check_format(about, kAboutFormat, place);
    if (member_as<std::string>(about, "predictions", place) == print_of(read_bytes(path))) {
      for (const auto& [key, value] :
           {std::pair{"name", &submission.name}, {"rule", &submission.rule}, {"sees", &submission.sees}}) {
        *value = member_as<std::string>(about, key, place);
      }
      submission.track = track_named(member_as<std::string>(about, "track", place));
    }
  }
  if (!file.name.empty()) submission.name = file.name;
  if (file.track && file.track < submission.track)
    refuse("{} says that it is on the {} track; leave out --track", path.string(), track_name(submission.track));
  if (file.track) submission.track = file.track;
  const bool knows_more = submission.track > Track::kPublic;
  if (!file.sees.empty()) submission.sees = knows_more ? track_name(submission.track) + ": " + file.sees : file.sees;
  return submission;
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

std::string benchmark_part(const Game& game) {
  const TestGame* test = find_test_game(game.id);
  if (test == nullptr) return "";
  return test->corpus == "ego4d" ? "Ego4D" : "YouTube";
}

// The system's answers to `wanted`, if those are all among its `games`.
std::optional<Submission> narrowed(Submission submission, const std::vector<Game>& games,
                                   const std::vector<Game>& wanted) {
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
  std::vector<Seeds*> all_seeds = {&submission.seeds, &submission.argmax};
  for (auto& [modality, seeds] : submission.without) all_seeds.push_back(&seeds);
  for (Seeds* seeds : all_seeds) {
    for (std::vector<Prediction>& predictions : *seeds) {
      const std::vector<Prediction> all = std::exchange(predictions, {});
      for (const Game& game : wanted)
        std::copy_n(all.begin() + starts[identity(game)], game.labels.size(), std::back_inserter(predictions));
    }
  }
  return submission;
}

void enter_part(EvalSet part, std::vector<EvalSet>& eval_sets) {
  const Submission submission = part.submissions.front();
  const auto fits = [&](const EvalSet& eval_set) {
    return eval_set.schema.classes.size() == part.schema.classes.size() &&
           eval_set.schema.strategies.size() == part.schema.strategies.size();
  };
  for (EvalSet& eval_set : eval_sets) {
    if (!fits(eval_set) || eval_set.games.size() != part.games.size()) continue;
    if (const auto joined = narrowed(submission, part.games, eval_set.games))
      return eval_set.submissions.push_back(*joined);
  }
  for (const EvalSet& eval_set : eval_sets) {
    if (!fits(eval_set) || part.submissions.size() > 1) continue;
    for (const Submission& other : eval_set.submissions) {
      if (const auto joined = narrowed(other, eval_set.games, part.games))
        part.submissions.insert(part.submissions.end() - 1, *joined);
    }
    if (part.submissions.size() == 1) continue;
    part.name = fmt::format("{}, {} of its games", eval_set.name, part.games.size());
    part.simulated = eval_set.simulated;
  }
  eval_sets.push_back(std::move(part));
}

void enter_files_with_gold(const std::vector<SubmittedFile>& named_files, std::vector<EvalSet>& eval_sets,
                           const std::string& encoding) {
  std::vector<Schema> schemas;
  std::vector<Predictions> files;
  files.reserve(named_files.size());
  for (const SubmittedFile& file : named_files)
    files.push_back(read_predictions(file.path, schemas.emplace_back(predictions_schema(file.path, encoding))));
  std::vector<Game> known;
  for (const EvalSet& eval_set : eval_sets) known.insert(known.end(), eval_set.games.begin(), eval_set.games.end());
  align_rows(files, known);

  std::vector<EvalSet> parts;
  for (size_t file = 0; file < files.size(); ++file) {
    const fs::path& path = named_files[file].path;
    const Schema& schema = schemas[file];
    const Predictions& predictions = files[file];
    const Submission whole = describe_file(named_files[file], predictions);
    std::map<std::string, std::vector<Game>> corpora;
    for (const Game& game : predictions.games)
      corpora[have_veracity(predictions.games) ? benchmark_part(game) : ""].push_back(game);
    for (const auto& [named, games] : corpora) {
      const std::string corpus = checked_corpus(named, games);
      const std::string own_name =
          fmt::format("the {}games of {}", named.empty() ? "" : named + " ", path.filename().string());
      parts.push_back({.name = corpus.empty() ? own_name : corpus,
                       .schema = schema,
                       .games = games,
                       .simulated = are_simulated(games),
                       .is_benchmark = !corpus.empty(),
                       .corpus = corpus,
                       .submissions = {narrowed(whole, predictions.games, games).value_or(whole)}});
    }
  }
  std::ranges::stable_sort(parts, std::greater(), [](const EvalSet& part) { return part.games.size(); });
  for (EvalSet& part : parts) enter_part(std::move(part), eval_sets);
}

void join_seeds_of(const std::string& name, EvalSet& eval_set) {
  std::vector<Submission>& all = eval_set.submissions;
  const auto first = std::ranges::find(all, name, &Submission::name);
  if (first == all.end()) return;
  for (auto other = first + 1; (other = std::ranges::find(other, all.end(), name, &Submission::name)) != all.end();) {
    if (!first->argmax.empty()) refuse("a run and a file are both called {}; give one another name", quote(name));
    if (other->track != first->track)
      refuse("the files called {} are on different tracks, so they are not seeds of one system; name them apart",
             quote(name));
    first->seeds.push_back(std::move(other->seeds.front()));
    other = all.erase(other);
  }
}

}  // namespace

PredictionsOutput::PredictionsOutput(const fs::path& named, const std::vector<Game>& games)
    : csv_(named, kPredictionsFile, sources_of(games)) {
  refuse_to_lose_labels(csv_, games, usual_labels());
  const auto is_ours = [](std::string_view bytes) { return bytes.find(kAboutFormat.name) != std::string_view::npos; };
  if (!csv_.is_stream()) about_.emplace(about_path(named), OutputKind{"a description of predictions", is_ours});
}

void PredictionsOutput::write(const std::vector<Game>& games, const Submission& submission,
                              const Schema& schema) const {
  const std::string csv = predictions_csv(games, submission.seeds.front(), schema);
  csv_.write(csv);
  if (!about_) return;
  Json about = format_header(kAboutFormat);
  about.update({{"predictions", print_of(csv)},
                {"name", submission.name},
                {"rule", submission.rule},
                {"sees", submission.sees},
                {"track", track_name(submission.track)}});
  about_->write(json_text(about));
}

void enter_files(const std::vector<SubmittedFile>& files, std::vector<EvalSet>& eval_sets,
                 const std::string& encoding) {
  std::vector<SubmittedFile> with_gold;
  for (const SubmittedFile& file : files) {
    if (!goes_by_line_id(file.path, encoding, /*has_gold=*/!eval_sets.empty())) {
      with_gold.push_back(file);
      continue;
    }
    for (const auto& [number, predictions] : answers_by_line_id(file.path, eval_sets, encoding))
      eval_sets[number].submissions.push_back(describe_file(file, predictions));
  }
  std::erase_if(eval_sets, [](const EvalSet& eval_set) { return eval_set.submissions.empty(); });
  enter_files_with_gold(with_gold, eval_sets, encoding);
  for (EvalSet& eval_set : eval_sets) {
    for (const SubmittedFile& file : files) join_seeds_of(file.name, eval_set);
  }
}

}  // namespace miva
