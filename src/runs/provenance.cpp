#include "runs/provenance.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/digest.h"
#include "data/fingerprints.h"
#include "models/runtime.h"

namespace miva {
namespace {

constexpr int kFirstToReadAllFormats = 3;  // a version of provenance.json

Json describe_folder(const std::optional<fs::path>& folder) {
  return folder ? Json(fs::absolute(*folder).lexically_normal().string()) : Json();
}

Json describe_games(const std::vector<Game>& games) {
  Json ids = Json::array();
  Json contents = Json::array();
  for (const Game& game : games) {
    ids.push_back(game.id);
    contents.push_back(whole_fingerprint(game));
  }
  return {{"games", games.size()},
          {"lines", count_lines(games)},
          {"fingerprint", games_fingerprint(games)},
          {"ids", ids},
          {"contents", contents}};
}

// By the corpus's own titles, those of the columns for players, events and private rows that the run's games fill.
Json describe_columns(const Splits& splits) {
  const Columns& titles = splits.schema.columns;
  std::set<std::string> read;
  for (const auto* games : {&splits.train, &splits.dev, &splits.fold}) {
    for (const Game& game : *games) {
      if (!game.secrets.teams.empty()) read.insert(titles.team);
      if (!game.secrets.roles.empty()) read.insert(titles.role);
      if (!game.secrets.private_rows.empty()) read.insert(titles.channel);
      for (const Event& event : game.table.events) {
        read.insert(titles.event);
        if (!event.targets.empty()) read.insert(titles.targets);
        if (!event.outcome.empty()) read.insert(titles.outcome);
      }
    }
  }
  return read;
}

std::vector<std::string> changes_in_split(const Json& stored, const std::vector<Game>& games, const char* split) {
  const bool is_same = stored.at("fingerprint") == games_fingerprint(games);
  if (!stored.contains("contents"))
    return is_same ? std::vector<std::string>() : std::vector{fmt::format("the {} games have changed", split)};
  std::multimap<std::string, std::string> before;  // a corpus may number its games afresh in each file
  for (size_t i = 0; i < stored.at("ids").size(); ++i) before.emplace(stored["ids"][i], stored["contents"].at(i));
  std::vector<std::string> changes;
  for (const Game& game : games) {
    const auto found = before.extract(game.id);
    if (found && found.mapped() == whole_fingerprint(game)) continue;
    changes.push_back(fmt::format("the {} game {} {}", split, game.id,
                                  found ? "has other lines, labels, cards or features" : "is new"));
  }
  for (const auto& [id, print] : before) changes.push_back(fmt::format("the {} game {} is gone", split, id));
  if (changes.empty() && !is_same) changes.push_back(fmt::format("the {} games are in another order", split));
  return changes;
}

// Of the games in any order. A cross-validation's runs all have the same, since they only split them otherwise.
std::string digest_games(const Splits& splits) {
  std::vector<std::string> games;
  for (const auto* split : {&splits.train, &splits.dev, &splits.fold}) {
    const bool is_dev = split == &splits.dev && splits.fold.empty();
    for (const Game& game : *split)
      games.push_back(whole_fingerprint(game) + print_of(game).content + (is_dev ? " dev" : ""));
  }
  std::ranges::sort(games);
  Digest digest;
  digest.add(json_text(schema_json(splits.schema)));
  for (const std::string& game : games) digest.add(game);
  return digest.hex();
}

// Likewise, of what that leaves out.
std::string digest_claims(const Splits& splits) {
  std::multiset<std::string> games;
  for (const auto* split : {&splits.train, &splits.dev, &splits.fold}) {
    for (const Game& game : *split) games.insert(game.id + claims_fingerprint(game, splits.schema));
  }
  Digest digest;
  for (const std::string& game : games) digest.add(game);
  return digest.hex();
}

Json read_provenance(const fs::path& folder) {
  const fs::path path = folder / "provenance.json";
  if (!fs::exists(path))
    refuse(
        "{} is not a run (it has no provenance.json); name a folder that `miva train` wrote, or a sweep that has "
        "finished",
        folder.string());
  Json json = read_json(path);
  check_format(json, kProvenanceFormat, path.string());
  return json;
}

}  // namespace

Json describe_provenance(const Splits& splits, const Sources& sources, const std::string& precision, Device device,
                         int ranks) {
  Json test_ids = Json::array();
  for (const TestSet& test : splits.tests) {
    for (const Game& game : test.games) test_ids.push_back(game.id);
  }
  Json modalities = Json::object();
  for (const auto& [name, folder] : sources.modalities) modalities[name] = describe_folder(folder);
  Json more_data = Json::array();
  for (const fs::path& folder : sources.more_data) more_data.push_back(describe_folder(folder));
  Json json = format_header(kProvenanceFormat);
  json.update(
      {{"miva", MIVA_VERSION},
       {"libtorch", libtorch_version()},
       {"compiler", __VERSION__},
       {"device", device.name()},
       {"ranks", ranks},
       {"threads", runtime_threads()},
       {"precision", precision},
       {"encoder_weights", sources.encoder_file.empty() ? Json() : Json(fs::absolute(sources.encoder_file).string())},
       {"init", describe_folder(sources.init)},
       {"data", describe_folder(sources.data)},
       {"more_data", more_data},
       {"videos", describe_folder(sources.video.videos)},
       {"features", describe_folder(sources.video.features)},
       {"seats", describe_folder(sources.video.seats)},
       {"modalities", modalities},
       {"claims_file", describe_folder(sources.claims)},
       {"claims", digest_claims(splits)},
       {"columns_read", describe_columns(splits)},
       {"simulated", splits.simulated},
       {"train", describe_games(splits.train)},
       {"dev", describe_games(splits.dev)},
       {"held_out", describe_games(splits.fold)},
       {"test_ids", test_ids},
       {"held_out_players", splits.held_out_players},
       {"pool", splits.pool},
       {"games", digest_games(splits)},
       {"parent", sources.parent},
       {"inherited", lineage_json(sources.inherited)}});
  return json;
}

bool is_same_system(const RunRecord& a, const RunRecord& b) {
  const auto identity = [by_digests = a.records_ancestry && b.records_ancestry](const RunRecord& run) {
    Config recipe = run.config;
    recipe.seed = 0;
    if (run.is_fold()) recipe.data.fold = 1;
    const Sources& sources = run.sources;
    Digest digest;
    digest.add(json_text(recipe_json(recipe))).add(sources.init ? "init" : "");
    if (by_digests) return digest.add(sources.parent).add(run.games).hex();
    return digest.add(sources.init.value_or("").string())
        .add(sources.encoder_file.string())
        .add(run.listed_games)
        .add(json_text(Fields::write_all(recipe.video)))
        .hex();
  };
  return identity(a) == identity(b);
}

RunRecord read_run(const fs::path& folder) {
  const Json json = read_provenance(folder);
  const std::string place = folder / "provenance.json";
  const auto text = [&](const char* key) { return member_or<std::string>(json, key, "", place); };
  const auto path = [&](const char* key) {
    return text(key).empty() ? std::nullopt : std::optional<fs::path>(text(key));
  };
  const Json& train = member(json, "train", place);
  const Json& dev = member(json, "dev", place);
  const std::string listed_games = Digest().add(train.dump()).add(dev.dump()).hex();
  const auto modalities = member_or<std::map<std::string, std::string>>(json, "modalities", {}, place);
  RunRecord record{.config = read_config(folder / "config.json"),
                   .sources = {.data = path("data"),
                               .video = {path("videos"), path("features"), path("seats")},
                               .modalities = {modalities.begin(), modalities.end()},
                               .init = path("init"),
                               .encoder_file = text("encoder_weights"),
                               .parent = text("parent"),
                               .inherited = read_lineage(json.value("inherited", Json::array()), place),
                               .claims = path("claims_file")},
                   .games = json.contains("games") ? text("games") + text("claims") : listed_games,
                   .listed_games = listed_games,
                   .train_fingerprint = member_as<std::string>(train, "fingerprint", place),
                   .dev_fingerprint = member_as<std::string>(dev, "fingerprint", place),
                   .train_ids = member_as<std::vector<std::string>>(train, "ids", place),
                   .dev_ids = member_as<std::vector<std::string>>(dev, "ids", place),
                   .test_ids = member_or<std::vector<std::string>>(json, "test_ids", {}, place),
                   .records_ancestry = json.contains("parent"),
                   .has_comparable_parent = json.contains("modalities"),
                   .reads_teams_and_events = json.contains("columns_read")};
  if (!text("pool").empty()) record.games = text("pool");
  for (const std::string& more : member_or<std::vector<std::string>>(json, "more_data", {}, place))
    record.sources.more_data.emplace_back(more);
  if (json["version"] < kFirstToReadAllFormats) {
    std::set<std::string>& listed = record.earlier_games.emplace(record.train_ids.begin(), record.train_ids.end());
    listed.insert(record.dev_ids.begin(), record.dev_ids.end());
  }
  return record;
}

std::vector<std::string> changed_games(const fs::path& folder, const Splits& splits) {
  const Json stored = read_provenance(folder);
  std::vector<std::string> changes;
  for (const auto& [key, games] :
       {std::pair{"train", &splits.train}, {"dev", &splits.dev}, {"held_out", &splits.fold}}) {
    if (stored.contains(key))
      std::ranges::move(changes_in_split(stored[key], *games, key), std::back_inserter(changes));
  }
  // An earlier version's digest is of a schema with fewer keys.
  if (changes.empty() && stored["version"] >= kFirstToReadAllFormats && stored["games"] != digest_games(splits))
    changes.emplace_back("the corpus's classes, strategies, roles or numbers have changed");
  if (changes.empty() && stored.contains("claims") && stored["claims"] != digest_claims(splits))
    changes.emplace_back("the games have other claims, or another second pass of labels");
  return changes;
}

}  // namespace miva
