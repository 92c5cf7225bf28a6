#include "data/corpus_schema.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/labels.h"
#include "data/sheet.h"
#include "data/splits.h"

namespace miva {
namespace {

struct Use {
  std::string spelling;
  std::string place;  // of the first
  size_t lines = 0;
};

// The words in one column of a corpus.
class Tally {
 public:
  void add(std::string_view word, const Csv& sheet, const Csv::Row& row) {
    constexpr size_t kMostWords = 200;
    Use& use = uses_[snake_case(word)];
    if (use.lines++ == 0) use = {std::string(trim(word)), sheet.place(row), 1};
    if (uses_.size() > kMostWords)
      refuse("{}: more than {} different labels; is this the right column?", use.place, kMostWords);
  }

  std::vector<Use> commonest_first() const {
    std::vector<Use> uses;
    uses.reserve(uses_.size());
    for (const auto& [word, use] : uses_) uses.push_back(use);
    std::ranges::stable_sort(uses, std::greater(), &Use::lines);
    return uses;
  }

 private:
  std::map<std::string, Use> uses_;
};

struct Survey {
  Tally classes;
  Tally strategies;
  bool has_split_files = false;
  size_t lines = 0;
  size_t role_lines = 0;  // that name a card of One Night other than a werewolf or villager, which many games have
};

bool names_one_night_role(std::string_view line) {
  const std::string text = lower(line);
  return std::ranges::any_of(std::array{"troublemaker", "robber", "insomniac", "tanner"},
                             [&](const char* role) { return text.find(role) != std::string::npos; });
}

void survey_file(const fs::path& path, const Columns& columns, Survey& survey) {
  if (lower(path.extension().string()) == ".json") {
    survey.has_split_files = true;
    return;
  }
  const Csv sheet = read_sheet(path, columns);
  const auto text = find_column(sheet, columns, &Columns::line);
  const auto veracity = find_column(sheet, columns, &Columns::truthfulness);
  const auto strategies = find_column(sheet, columns, &Columns::strategies);
  for (const Csv::Row& row : sheet.rows()) {
    ++survey.lines;
    if (names_one_night_role(row[text])) ++survey.role_lines;
    if (!is_unlabelled(row[veracity])) survey.classes.add(row[veracity], sheet, row);
    for (const std::string_view name : split(row[strategies], ",;")) {
      if (!trim(name).empty() && snake_case(name) != snake_case(kNoStrategy)) survey.strategies.add(name, sheet, row);
    }
  }
}

// Too rare to be a class of its own, where a slip of the hand is the likelier cause.
bool is_rare(const Use& use, const std::vector<Use>& all) {
  return use.lines < std::max<size_t>(5, all.front().lines / 100);
}

std::vector<std::string> found_classes(const Survey& survey, const Columns& columns) {
  const std::vector<std::string>& usual = werewolf_schema().classes;
  const std::vector<Use> uses = survey.classes.commonest_first();
  if (uses.empty()) return usual;
  std::vector<std::string> classes(usual.size());
  for (const Use& use : uses) {
    const auto at = usual_class(use.spelling);
    if (at && classes[*at].empty())
      classes[*at] = use.spelling.size() == 1 || lower(use.spelling) == lower(usual[*at]) ? usual[*at] : use.spelling;
  }
  for (const Use& use : uses) {
    if (usual_class(use.spelling)) continue;
    // Once the truth and the lie are known, a third word that is common can only be the neutral class.
    if (classes[kTruth].empty() || classes[kLie].empty() || !classes[kNeutral].empty() || is_rare(use, uses) ||
        is_near_usual_class(use.spelling)) {
      refuse(
          "{}: {} is {}; expected {}. Correct it, or list your own classes under corpus.classes in the config: the "
          "truth, the lie, and perhaps a neutral one",
          use.place, columns.truthfulness, quote(use.spelling), one_of(usual));
    }
    classes[kNeutral] = use.spelling;
  }
  if (classes[kNeutral].empty()) classes.pop_back();
  for (const int at : {kTruth, kLie}) {
    if (classes[at].empty()) classes[at] = usual[at];
  }
  return classes;
}

std::vector<std::string> found_strategies(const Survey& survey, const Columns& columns) {
  const std::vector<std::string>& usual = werewolf_schema().strategies;
  const std::vector<Use> uses = survey.strategies.commonest_first();
  const auto is_usual = [&](const Use& use) {
    return std::ranges::count(usual, snake_case(use.spelling), snake_case) > 0;
  };
  if (survey.has_split_files || (!uses.empty() && std::ranges::all_of(uses, is_usual))) return usual;
  std::vector<std::string> strategies;
  for (const Use& use : uses) {
    const std::string like = nearest(use.spelling, strategies);
    if (!like.empty() && !is_usual(use) && is_rare(use, uses) && edit_distance(like, use.spelling) <= like.size() / 4) {
      refuse("{}: {} has {}; did you mean {}? If not, list all strategies under corpus.strategies in the config",
             use.place, columns.strategies, quote(use.spelling), quote(like));
    }
    strategies.push_back(use.spelling);
  }
  std::ranges::sort(strategies);
  return strategies;
}

// The folder's own description, under whatever `options` changes.
CorpusOptions with_header(const fs::path& input, const CorpusOptions& options) {
  const fs::path folder = fs::is_directory(input) ? input : input.parent_path();
  Json json = read_corpus_header(folder);
  for (const char* key : {"format", "version", "simulated", "labels"}) json.erase(key);
  const Json defaults = Fields::write_all(CorpusOptions());
  const Json given = Fields::write_all(options);
  for (const auto& [key, value] : given.items()) {
    if (value != defaults[key]) json[key] = value;
  }
  CorpusOptions merged;
  Fields::read_all(json, (folder / "corpus.json").string(), merged);
  return merged;
}

}  // namespace

void describe(Fields& fields, CorpusOptions& options) {
  fields.names("classes", options.classes);
  fields.names("strategies", options.strategies);
  fields.names("numbers", options.numbers);
  fields.list("roles", options.roles);
  fields.section("columns", options.columns);
}

Schema find_schema(const fs::path& input, const CorpusOptions& options) {
  const CorpusOptions said = with_header(input, options);
  Survey survey;
  const auto parts = find_parts(input);
  for (const fs::path& part : parts ? std::vector{parts->train, parts->dev} : std::vector{input}) {
    if (part.empty()) continue;
    for (const fs::path& path : corpus_files(part)) survey_file(path, said.columns, survey);
  }
  Schema schema{.classes = said.classes ? *said.classes : found_classes(survey, said.columns),
                .strategies = said.strategies ? *said.strategies : found_strategies(survey, said.columns),
                .numbers = said.numbers.value_or(std::vector<std::string>()),
                .columns = said.columns};
  if (schema.classes.size() != 2 && schema.classes.size() != 3) {
    refuse("corpus.classes must name the truth, the lie and perhaps a neutral class, in that order");
  }
  if (usual_class(schema.classes[kTruth]).value_or(kTruth) != kTruth ||
      usual_class(schema.classes[kLie]).value_or(kLie) != kLie) {
    refuse("corpus.classes is {}; put the truth first and the lie second", fmt::join(schema.classes, ", "));
  }
  if (!said.roles.empty()) {
    read_roles(Json::parse(said.roles), "corpus.roles", schema);
  } else if (survey.has_split_files || fs::exists(input / "metadata/vote_outcome") ||
             survey.role_lines * 100 >= survey.lines) {
    schema.teams = werewolf_schema().teams;
    schema.roles = werewolf_schema().roles;
  }
  return schema;
}

std::string schema_summary(const Schema& schema) {
  const auto list = [](const char* what, const std::vector<std::string>& names) {
    return names.empty() ? fmt::format("no {}", what) : fmt::format("{} {}", what, fmt::join(names, ", "));
  };
  return fmt::format("{}; {}; {} roles; {}", list("classes", schema.classes), list("strategies", schema.strategies),
                     schema.roles == werewolf_schema().roles ? "One Night's" : std::to_string(schema.roles.size()),
                     list("numbers", schema.numbers));
}

}  // namespace miva
