#include "data/features.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/safetensors_index.h"
#include "base/text.h"
#include "data/corpus.h"
#include "data/measures.h"
#include "data/modality.h"

namespace miva {
namespace {

constexpr Format kFeaturesFormat{"miva-features", 2};
constexpr const char* kExtension = ".safetensors";
constexpr const char* kFirstExtension = ".features";
constexpr const char* kHeaderKey = "miva";

using Mapping = std::shared_ptr<const MappedFile>;

[[noreturn]] void refuse_damaged(const fs::path& path) {
  refuse("{} is cut short or damaged; run `miva extract` again", path.string());
}

template <class Enum, size_t kCount>
Enum stored_name(const std::string& name, const std::array<const char*, kCount>& names, const fs::path& path) {
  const auto* const found = std::ranges::find(names, name);
  if (found == names.end()) refuse_damaged(path);
  return static_cast<Enum>(found - names.begin());
}

// All but the vectors. `checksum` is of those.
FeatureFile read_feature_header(const Json& header, uint64_t checksum, const fs::path& path) {
  const std::string place = path.string();
  check_format(header, kFeaturesFormat, place);
  if (member_as<std::string>(header, "checksum", place) != fmt::format("{:016x}", checksum)) refuse_damaged(path);
  FeatureFile file{.settings = read_stored_settings(member(header, "settings", place), place),
                   .table = member_as<std::string>(header, "table", place),
                   .sources = member_as<std::string>(header, "sources", place)};
  for (const Json& line : member(header, "lines", place)) {
    file.lines.push_back(
        {.sighting = stored_name<Sighting>(member_as<std::string>(line, "sighting", place), kSightingNames, path),
         .track = member_as<int>(line, "track", place),
         .confidence = member_as<double>(line, "confidence", place),
         .looks_at = member_or(line, "looks_at", 0, place)});
    for (const std::string& gap : member_or<std::vector<std::string>>(line, "gaps", {}, place))
      file.lines.back().gaps.push_back(stored_name<Gap>(gap, kGapNames, path));
  }
  return file;
}

// Version 1: a line of JSON, and then each line's face and body.
FeatureFile read_first_features(const Mapping& mapped, const fs::path& path) {
  const size_t newline = mapped->bytes().find('\n');
  if (newline == std::string::npos) refuse_damaged(path);
  const Json header = parse_json(mapped->bytes().substr(0, newline), path);
  std::string_view values = mapped->bytes().substr(newline + 1);
  FeatureFile file = read_feature_header(header, fingerprint(values), path);

  for (size_t at = 0; const Json& line : header["lines"]) {
    for (const char* name : {kFace, kBody}) {
      const auto count = member_as<size_t>(line, name, path);
      if (count > values.size() / sizeof(float)) refuse_damaged(path);
      if (count > 0) file.lines[at].vectors[name] = {mapped, values.substr(0, count * sizeof(float))};
      values.remove_prefix(count * sizeof(float));
    }
    ++at;
  }
  return file;
}

FeatureFile read_feature_tensors(const Mapping& mapped, const fs::path& path) {
  std::string header;
  std::map<std::string, StoredTensor> tensors;
  try {
    header = safetensors_metadata(mapped->bytes(), kHeaderKey, path);
    tensors = index_safetensors(mapped->bytes(), path);
  } catch (const InputError&) {
    refuse_damaged(path);  // which has the right cure
  }
  if (header.empty()) refuse("{} is not from `miva extract`; give features of your own with --modality", path.string());
  uint64_t checksum = fingerprint("");
  for (const auto& [name, tensor] : tensors) checksum = fingerprint(tensor.bytes, checksum);
  FeatureFile file = read_feature_header(parse_json(header, path), checksum, path);
  for (const auto& [name, tensor] : tensors) {
    const auto mask = tensors.find("has_" + name);
    if (mask == tensors.end() || file.lines.empty()) continue;
    if (tensor.type != "F32" || mask->second.bytes.size() != file.lines.size()) refuse_damaged(path);
    const size_t row = tensor.bytes.size() / file.lines.size();
    for (size_t at = 0; at < file.lines.size(); ++at) {
      if (mask->second.bytes[at] != 0) file.lines[at].vectors[name] = {mapped, tensor.bytes.substr(at * row, row)};
    }
  }
  return file;
}

Json describe_line(const LineFeatures& line) {
  Json gaps = Json::array();
  for (const Gap gap : line.gaps) gaps.push_back(kGapNames.at(static_cast<size_t>(gap)));
  return {{"sighting", kSightingNames.at(static_cast<size_t>(line.sighting))},
          {"track", line.track},
          {"confidence", line.confidence},
          {"looks_at", line.looks_at},
          {"gaps", gaps}};
}

}  // namespace

bool FeatureFile::is_of(const Table& transcript) const {
  return table == table_fingerprint(transcript, settings.end_times) && lines.size() == transcript.lines.size();
}

std::string FeatureFile::difference(VideoSettings wanted, const Table& transcript) const {
  const bool has_ends = std::ranges::any_of(transcript.lines, [](const Line& line) { return line.end.has_value(); });
  if (!has_ends || wanted.view == "npy") wanted.end_times = settings.end_times;
  return settings_difference(settings, wanted);
}

std::string table_fingerprint(const Table& table, bool with_ends) {
  uint64_t print = fingerprint(json_text(Json{table.roster.players, table.roster.aliases}));
  for (const Line& line : table.lines) {
    print = fingerprint(fmt::format("{}\t{}\t{}\n", line.seconds.value_or(-1), line.speaker, line.text), print);
    if (with_ends && line.end) print = fingerprint(fmt::format("{}\n", *line.end), print);
  }
  return fmt::format("{:016x}", print);
}

fs::path feature_path(const fs::path& folder, const Game& game, VideoSettings settings) {
  settings.detector_file.clear();
  const uint64_t print = fingerprint(table_fingerprint(game.table, settings.end_times),
                                     fingerprint(json_text(Fields::write_all(settings))));
  return folder / fmt::format("{}.{:08x}{}", file_stem(plain_id(game.id)), print >> 32, kExtension);
}

FeatureFolder::FeatureFolder(fs::path folder) : folder_(std::move(folder)) {
  if (!fs::is_directory(folder_)) return;
  for (const char* extension : {kExtension, kFirstExtension}) {
    for (const fs::path& path : list_files(folder_, extension)) {
      if (path.stem().has_extension()) by_game_[path.stem().stem()].push_back(path);
    }
  }
}

std::vector<fs::path> FeatureFolder::candidates(const Game& game, const VideoSettings& settings) const {
  // What was made of the sound alone names no detector, and serves only if there is nothing else.
  VideoSettings of_sound = settings;
  of_sound.detector = "auto";
  const fs::path last_resort = settings.view == "speaker" ? feature_path(folder_, game, of_sound) : fs::path();
  const fs::path expected = feature_path(folder_, game, settings);
  if (expected != last_resort && fs::exists(expected)) return {expected};
  const auto found = by_game_.find(file_stem(plain_id(game.id)));
  if (found == by_game_.end()) return {};
  std::vector<fs::path> paths = found->second;
  std::ranges::stable_partition(paths, [&](const fs::path& path) { return path != last_resort; });
  return paths;
}

void write_features(const fs::path& path, const FeatureFile& file) {
  Json header = format_header(kFeaturesFormat);
  header.update({{"settings", Fields::write_all(file.settings)}, {"table", file.table}, {"sources", file.sources}});
  header["lines"] = Json::array();
  std::map<std::string, size_t> widths;
  for (const LineFeatures& line : file.lines) {
    header["lines"].push_back(describe_line(line));
    for (const auto& [name, values] : line.vectors) widths[name] = values.size();
  }

  std::map<std::string, std::string> bytes;  // by tensor
  std::vector<std::pair<std::string, StoredTensor>> tensors;
  for (const auto& [name, width] : widths) {
    for (const LineFeatures& line : file.lines) {
      const bool has_it = line.vectors.contains(name);
      const std::vector<float> row = has_it ? line.vectors.at(name).read() : std::vector<float>(width, NAN);
      bytes[name].append(reinterpret_cast<const char*>(row.data()), width * sizeof(float));
      bytes["has_" + name] += has_it ? '\1' : '\0';
    }
    header["features"][name] = feature_names(name, file.settings);
    // The masks come last, so that the floats stay aligned.
    tensors.emplace(tensors.begin(), name, StoredTensor{"F32", {std::ssize(file.lines), static_cast<int64_t>(width)}});
    tensors.emplace_back("has_" + name, StoredTensor{"BOOL", {std::ssize(file.lines)}});
  }
  uint64_t checksum = fingerprint("");
  for (const auto& [name, values] : bytes) checksum = fingerprint(values, checksum);
  header["checksum"] = fmt::format("{:016x}", checksum);

  std::string all = safetensors_header(tensors, {{kHeaderKey, header.dump()}});
  for (const auto& [name, tensor] : tensors) all += bytes[name];
  write_file(path, all);
}

FeatureFile read_features(const fs::path& path) {
  const auto mapped = std::make_shared<const MappedFile>(path);
  FeatureFile file =
      path.extension() == kFirstExtension ? read_first_features(mapped, path) : read_feature_tensors(mapped, path);
  mapped->release();
  return file;
}

std::optional<FeatureFile> FeatureFolder::find(const Game& game, const VideoSettings& settings) const {
  std::string mismatch;
  for (const fs::path& path : candidates(game, settings)) {
    FeatureFile file = read_features(path);
    const std::string difference = file.difference(settings, game.table);
    if (difference.empty() && file.is_of(game.table)) return file;
    mismatch = file.is_of(game.table)
                   ? fmt::format("{} was made with other settings: {}. Set those keys as it has them, or add",
                                 path.string(), difference)
                   : fmt::format("{} was made from another transcript or roster of {}. Add", path.string(), game.id);
  }
  if (!mismatch.empty()) refuse("{} --videos DIR to extract the right features", mismatch);
  return std::nullopt;
}

}  // namespace miva
