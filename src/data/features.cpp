#include "data/features.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "data/corpus.h"

namespace miva {
namespace {

constexpr Format kFeaturesFormat{"miva-features", 1};
constexpr const char* kExtension = ".features";

[[noreturn]] void refuse_damaged(const fs::path& path) {
  refuse("{} is cut short or damaged; run `miva extract` again", path.string());
}

}  // namespace

std::string table_fingerprint(const Table& table) {
  uint64_t print = fingerprint(json_text(Json{table.roster.players, table.roster.aliases}));
  for (const Line& line : table.lines) {
    print = fingerprint(fmt::format("{}\t{}\t{}\n", line.seconds.value_or(-1), line.speaker, line.text), print);
  }
  return fmt::format("{:016x}", print);
}

fs::path feature_path(const fs::path& folder, const Game& game, VideoSettings settings) {
  settings.detector_file.clear();
  const uint64_t print =
      fingerprint(table_fingerprint(game.table), fingerprint(json_text(Fields::write_all(settings))));
  return folder / fmt::format("{}.{:08x}{}", file_stem(plain_id(game.id)), print >> 32, kExtension);
}

void write_features(const fs::path& path, FeatureFile file) {
  Json lines = Json::array();
  std::string values;
  for (const LineFeatures& line : file.lines) {
    lines.push_back({{"sighting", kSightingNames.at(static_cast<size_t>(line.sighting))},
                     {"track", line.track},
                     {"confidence", line.confidence},
                     {"face", line.face.size()},
                     {"body", line.body.size()}});
    for (const auto& part : {line.face.read(), line.body.read()}) {
      values.append(reinterpret_cast<const char*>(part.data()), part.size() * sizeof(float));
    }
  }
  Json header = format_header(kFeaturesFormat);
  header.update({{"settings", Fields::write_all(std::move(file.settings))},
                 {"table", file.table},
                 {"sources", file.sources},
                 {"checksum", fmt::format("{:016x}", fingerprint(values))},
                 {"lines", lines}});
  write_file(path, json_text(header, -1) + values);
}

FeatureFile read_features(const fs::path& path) {
  const std::string place = path.string();
  const auto mapped = std::make_shared<const MappedFile>(path);
  const std::string_view bytes = mapped->bytes();
  const size_t newline = bytes.find('\n');
  if (newline == std::string::npos) refuse_damaged(path);
  const Json header = parse_json(bytes.substr(0, newline), place);
  check_format(header, kFeaturesFormat, place);
  std::string_view values = bytes.substr(newline + 1);
  if (member_as<std::string>(header, "checksum", place) != fmt::format("{:016x}", fingerprint(values)))
    refuse_damaged(path);

  FeatureFile file;
  file.table = member_as<std::string>(header, "table", place);
  file.sources = member_as<std::string>(header, "sources", place);
  Fields::read_all(member(header, "settings", place), place, file.settings);
  mapped->release();
  const auto take = [&](size_t count) {
    if (count > values.size() / sizeof(float)) refuse_damaged(path);
    FeatureValues part(mapped, values.substr(0, count * sizeof(float)));
    values.remove_prefix(count * sizeof(float));
    return part;
  };
  for (const Json& line : member(header, "lines", place)) {
    const auto* const name = std::ranges::find(kSightingNames, member_as<std::string>(line, "sighting", place));
    if (name == kSightingNames.end()) refuse_damaged(path);
    file.lines.push_back({.sighting = static_cast<Sighting>(name - kSightingNames.begin()),
                          .track = member_as<int>(line, "track", place),
                          .confidence = member_as<double>(line, "confidence", place),
                          .face = take(member_as<size_t>(line, "face", place)),
                          .body = take(member_as<size_t>(line, "body", place))});
  }
  return file;
}

std::optional<FeatureFile> find_features(const fs::path& folder, const Game& game, const VideoSettings& settings) {
  const fs::path expected = feature_path(folder, game, settings);
  std::vector<fs::path> paths = {expected};
  if (!fs::exists(expected)) paths = list_files(folder, kExtension);
  std::string mismatch;
  for (const fs::path& path : paths) {
    if (path.stem().stem() != file_stem(plain_id(game.id))) continue;
    FeatureFile file = read_features(path);
    const std::string difference = settings_difference(file.settings, settings);
    const bool same_lines = file.table == table_fingerprint(game.table) && file.lines.size() == game.table.lines.size();
    if (difference.empty() && same_lines) return file;
    mismatch = same_lines ? fmt::format("{} was made with other settings: {}", path.string(), difference)
                          : fmt::format("{} was made from another transcript or roster of {}", path.string(), game.id);
  }
  if (!mismatch.empty()) refuse("{}. Add --videos DIR to extract the right features", mismatch);
  return std::nullopt;
}

}  // namespace miva
