#include "infer/stream.h"

#include <cmath>
#include <set>

#include "base/text.h"
#include "data/formats/json_rows.h"
#include "data/formats/record.h"
#include "data/formats/transcript.h"
#include "infer/conversation.h"

namespace miva {
namespace {

constexpr size_t kMostGames = 10000;

// The value of the first of `names` that the record has, whatever the key's case; or null.
Json find_key(const Json& record, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    for (const auto& [key, value] : record.items()) {
      if (snake_case(key) == snake_case(name)) return value;
    }
  }
  return {};
}

std::string text_of(const Json& record, const std::vector<std::string>& names, const std::string& place) {
  const Json value = find_key(record, names);
  if (value.is_structured()) refuse("{}: \"{}\" must be a text", place, names.back());
  return cell_text(value);
}

bool is_set(const Json& record, const char* key, const std::string& place) {
  const Json value = find_key(record, {key});
  if (!value.is_null() && !value.is_boolean()) refuse(R"({}: "{}" must be true or false)", place, key);
  return value == true;
}

// A key that is misspelt, or that belongs in the other kind of record, would be lost without a word.
void refuse_other_keys(const Json& record, const std::vector<std::string>& known, const std::string& place) {
  std::vector<std::string> different;
  for (const std::string& key : known) {
    if (!key.empty() && std::ranges::count(different, snake_case(key), snake_case) == 0) different.push_back(key);
  }
  std::set<std::string> seen;
  for (const auto& [key, value] : record.items()) {
    if (std::ranges::count(known, snake_case(key), snake_case) == 0)
      refuse("{}: this kind of record has no key {}; leave it out, or use {}", place, quote(key), one_of(different));
    if (!seen.insert(snake_case(key)).second) refuse("{}: {} is there twice; leave one out", place, quote(key));
  }
}

// The modalities that a record may have. Face and body are always among them, so that an empty list is no error.
std::vector<std::string> given_modalities(const ModelSpec& spec) {
  std::vector<std::string> names = {kFace, kBody};
  for (const Modality& modality : spec.modalities) {
    if (modality.is_used() && modality.source != kFromTranscript) names.push_back(modality.name);
  }
  return names;
}

std::vector<float> features_of(const Json& record, const std::string& name, const std::string& place) {
  const Json values = find_key(record, {name});
  const auto is_value = [](const Json& value) { return value.is_number() || value.is_null(); };
  if (!values.is_null() && !(values.is_array() && std::ranges::all_of(values, is_value)))
    refuse("{}: \"{}\" must be a list of numbers", place, name);
  std::vector<float> features;
  features.reserve(values.size());
  for (const Json& value : values) features.push_back(value.is_null() ? NAN : value.get<float>());
  return features;
}

}  // namespace

Stream::Stream(Predictor predictor, Thresholds thresholds)
    : predictor_(std::move(predictor)), thresholds_(std::move(thresholds)) {
  refuse_unless_live(predictor_.spec());
}

Json Stream::answer(std::string_view text) {
  const std::string place = fmt::format("record {}", ++records_);
  Json reply = format_header({"miva-stream", 1});
  reply["record"] = records_;
  try {
    const Json record = parse_json(decode_text(text, place), place);
    if (!record.is_object()) refuse(R"({}: expected an object such as {{"speaker": "Ana", "line": "Hello."}})", place);
    if (const Json id = find_key(record, {"id"}); !id.is_null()) reply["id"] = id;
    const std::string game = text_of(record, {predictor_.spec().schema.columns.game, "game_id", "game"}, place);
    if (!game.empty()) reply["game_id"] = game;
    if (games_.size() >= kMostGames && !games_.contains(game))
      refuse(R"({}: {} games are open; send "end": true for some)", place, kMostGames);
    const bool is_trial = !find_key(record, {"add"}).is_null() && !is_set(record, "add", place);
    reply.update(is_trial ? try_out(record, game, place) : take(record, game, place));
  } catch (const InputError& error) {
    reply["error"] = error.what();
  }
  return reply;
}

Json Stream::try_out(const Json& record, const std::string& game, const std::string& place) const {
  if (is_set(record, "end", place))
    refuse(R"({}: "add": false changes nothing, so send "end" in a record of its own)", place);
  Stream trial(predictor_, thresholds_);
  if (games_.contains(game)) trial.games_.emplace(game, games_.at(game));
  return trial.take(record, game, place);
}

Json Stream::take(const Json& record, const std::string& game, const std::string& place) {
  const Schema& schema = predictor_.spec().schema;
  const Json players = find_key(record, {"players"});
  const bool ends = is_set(record, "end", place);
  const bool asks_teams = is_set(record, "teams", place);
  if (asks_teams) refuse_unless_judges_players(predictor_.spec());
  const bool is_event = !text_of(record, {"event"}, place).empty();
  const bool has_line = !find_key(record, {schema.columns.line, "line"}).is_null();
  if (has_line && !players.is_null())
    refuse(R"({}: "players" starts a game, so send it in a record of its own)", place);
  std::vector<std::string> known = {"game", "game_id", schema.columns.game, "end", "teams", "players", "id"};
  if (!players.is_null()) {
    known.insert(known.end(), {"aliases", "deck"});
  } else if (is_event) {
    known.insert(known.end(), {"event", "speaker", schema.columns.speaker, "targets", "outcome"});
  } else if (has_line || !(ends || asks_teams)) {
    known.insert(known.end(), {"speaker", "line", "timestamp", "add", schema.columns.speaker, schema.columns.line,
                               schema.columns.timestamp});
    known.insert(known.end(), schema.numbers.begin(), schema.numbers.end());
    std::ranges::move(given_modalities(predictor_.spec()), std::back_inserter(known));
  }
  refuse_other_keys(record, known, place);

  Json reply = Json::object();
  if (!players.is_null()) {
    Game read;
    read_record(
        {{"playerNames", players}, {"aliases", find_key(record, {"aliases"})}, {"deck", find_key(record, {"deck"})}},
        place, read);
    std::map<std::string, LiveGame> fresh;  // so that a refused deck leaves the old game
    fresh.try_emplace(game, predictor_, read.table.roster);
    games_.erase(game);
    games_.merge(fresh);
    reply["started"] = true;
  } else if (is_event) {
    add_event(record, game, place);
    reply["noted"] = true;
  } else if (has_line) {
    reply = judge_line(record, game, place);
  } else if (asks_teams && !games_.contains(game)) {
    refuse(R"({}: this game has not started; send its "players" or a line first)", place);
  } else if (!ends && !asks_teams) {
    refuse(R"({}: expected "speaker" and "line", or "event", or "players", or "end": true)", place);
  }
  if (asks_teams) {
    for (const auto& [player, teams] : name_players(games_.at(game), predictor_.spec())) {
      for (const auto& [team, probability] : teams) reply["teams"][player]["p_" + snake_case(team)] = probability;
    }
  }
  if (ends) {
    games_.erase(game);
    reply["ended"] = true;
  }
  return reply;
}

void Stream::play(const std::string& game, const std::function<void(LiveGame&)>& move) {
  std::map<std::string, LiveGame> fresh;  // so that a refused record opens no game
  move(games_.contains(game) ? games_.at(game) : fresh.try_emplace(game, predictor_, Roster()).first->second);
  games_.merge(fresh);
}

void Stream::add_event(const Json& record, const std::string& game, const std::string& place) {
  Event event{.kind = text_of(record, {"event"}, place),
              .line = {.speaker = text_of(record, {predictor_.spec().schema.columns.speaker, "speaker"}, place)},
              .outcome = text_of(record, {"outcome"}, place)};
  const Json targets = find_key(record, {"targets"});
  if (targets.is_array()) {
    event.targets = member_as<std::vector<std::string>>({{"targets", targets}}, "targets", place);
  } else {
    const std::string joined = text_of(record, {"targets"}, place);
    for (const std::string_view target : split(joined, ",;|")) event.targets.emplace_back(target);
  }
  play(game, [&](LiveGame& live) { live.add_unchecked(event, place); });
}

Json Stream::judge_line(const Json& record, const std::string& game, const std::string& place) {
  const Schema& schema = predictor_.spec().schema;
  Line line{.speaker = text_of(record, {schema.columns.speaker, "speaker"}, place),
            .text = text_of(record, {schema.columns.line, "line"}, place),
            .timestamp = text_of(record, {schema.columns.timestamp, "timestamp"}, place)};
  for (const std::string& name : given_modalities(predictor_.spec()))
    line.set_modality(name, features_of(record, name, place));
  std::map<std::string, double> numbers;
  for (const std::string& name : schema.numbers) {
    if (!find_key(record, {name}).is_null()) {
      numbers[name] = parse_state_number(text_of(record, {name}, place), fmt::format("{}: {}", place, name));
    }
  }
  Verdict verdict;
  play(game, [&](LiveGame& live) { verdict = live.add_unchecked(line, numbers, place); });
  if (!predictor_.spec().judges_lines) return {{"speaker", line.speaker}};
  const NamedVerdict named = name_verdict(verdict, thresholds_, schema);
  Json reply = {{"speaker", line.speaker}, {"pred_veracity", named.veracity}};
  for (const auto& [name, probability] : named.probabilities) reply["p_" + snake_case(name)] = probability;
  for (const std::string& name : schema.strategies)
    reply["pred_" + snake_case(name)] = std::ranges::count(named.strategies, name) > 0;
  reply["pred_reasoning"] = named.reasoning;
  return reply;
}

}  // namespace miva
