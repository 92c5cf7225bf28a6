#include <algorithm>
#include <iostream>
#include <memory>
#include <ranges>
#include <set>

#include "base/progress.h"
#include "base/text.h"
#include "cli/games.h"
#include "cli/modality_arguments.h"
#include "data/corpus_files.h"
#include "eval/players.h"
#include "eval/predictions.h"
#include "eval/subtitles.h"
#include "infer/stream.h"
#include "infer/vectors.h"
#include "media/media.h"
#include "report/report_output.h"

namespace miva {
namespace {

struct PredictArguments {
  std::string model;
  std::optional<std::string> input;
  std::optional<std::string> out;
  std::optional<std::string> players_out;
  std::optional<std::string> page;
  std::optional<std::string> vectors;
  std::string device;
  std::string precision;
  bool stream = false;
  bool argmax = false;
  FileArguments files;
  SourceArguments video;
  ModalityArguments modalities;
};

void answer_input(Stream stream) {
  for (std::string line; std::getline(std::cin, line);) {
    if (trim(line).empty()) continue;
    if (!(std::cout << json_text(stream.answer(line), -1) << std::flush)) fail("cannot write to standard output");
  }
}

void check_predict(const PredictArguments& arguments) {
  if (arguments.stream && !arguments.modalities.given.empty())
    refuse("--modality has no effect with --stream; send each line's vector in its record, under the modality's name");
  const bool has_out = arguments.out || arguments.players_out || arguments.page || arguments.vectors;
  const bool names_files = arguments.input || has_out || arguments.modalities.claims || arguments.video.source() ||
                           !arguments.files.settings().empty();
  if (arguments.stream ? names_files : !arguments.input || !has_out)
    refuse(
        "predict takes either INPUT and --out FILE, or --stream alone; --players-out, --page and --vectors may stand "
        "beside --out or for it");
  if (arguments.argmax && arguments.input && !arguments.out && !arguments.page)
    refuse("--argmax has no effect on --players-out or --vectors; leave it out");
  if (arguments.page && !arguments.page->ends_with(".html")) refuse("--page {} must end in .html", *arguments.page);
  if (arguments.vectors && !arguments.vectors->ends_with(".safetensors"))
    refuse("--vectors {} must end in .safetensors", *arguments.vectors);
  if (arguments.out && arguments.out->ends_with(".html"))
    refuse("--out writes a table or subtitles; use --page for {}", *arguments.out);
}

void refuse_shared_outputs(const PredictArguments& arguments) {
  std::set<fs::path> outputs;
  for (const auto& out : {arguments.out, arguments.players_out, arguments.page, arguments.vectors}) {
    if (out && !outputs.insert(fs::weakly_canonical(fs::absolute(*out))).second)
      refuse("two outputs are the same file, {}; choose another for one of them", *out);
  }
}

// What the page will play.
std::vector<Recordings> find_recordings(const std::optional<std::string>& videos, const std::vector<Game>& games) {
  if (!videos) return {};
  const MediaFolder media(*videos, games);
  std::vector<Recordings> recordings;
  recordings.reserve(games.size());
  for (const Game& game : games) {
    recordings.push_back(media.playable(game));
    if (const auto sound = media.sound(game.id, 0); sound && sound != recordings.back()[0])
      note("the page plays the video's own sound, and not {}; docs/game-night.md shows how to join them",
           sound->string());
  }
  if (std::ranges::all_of(recordings | std::views::join, std::logical_not()))
    refuse("{} has no recording of these games; name each after its game, as in {}.mp4", *videos, games.at(0).id);
  if (!any_line(games, [](const Line& line) { return line.seconds.has_value(); }))
    note("these lines have no times, so the page cannot follow the video");
  return recordings;
}

EvalSet page_contents(const PredictArguments& arguments, const ModelSpec& spec, const std::vector<Game>& games,
                      const std::vector<Prediction>& predictions) {
  return {.name = plain_name(arguments.input.value_or("")),
          .schema = spec.schema,
          .games = games,
          .submissions = {{.name = plain_name(arguments.model),
                           .sees = "not stated",
                           .track = spec.options.track,
                           .seeds = {predictions}}}};
}

void predict(const PredictArguments& arguments) {
  check_predict(arguments);
  const Device device = choose_device(arguments.device);
  const Predictor predictor(arguments.model, {device, choose_precision(arguments.precision, device)});
  const ModelSpec& spec = predictor.spec();
  if (!arguments.input) return answer_input({predictor, arguments.argmax ? Thresholds() : spec.thresholds});

  const FileOptions files = arguments.files.options();
  const auto inputs = corpus_files(*arguments.input, schema_beside(*arguments.input, spec.schema, {.files = files}));
  std::optional<OutputFile> out;
  std::optional<OutputFile> players_out;
  std::optional<OutputFile> page;
  const bool is_subtitles = names_subtitles(arguments.out.value_or(""));
  if (arguments.out) out.emplace(*arguments.out, is_subtitles ? kSubtitlesFile : kPredictionsFile, inputs);
  if (arguments.players_out) players_out.emplace(*arguments.players_out, kPlayersFile, inputs);
  if (arguments.page) page.emplace(*arguments.page, kVerdictsPage, inputs);
  std::optional<OutputFile> vectors;
  if (arguments.vectors) vectors.emplace(*arguments.vectors, kVectorsFile, inputs);
  refuse_shared_outputs(arguments);
  if (vectors) refuse_unless_has_vectors(spec);
  if (out || page) refuse_unless_judges_lines(spec);
  if (players_out) refuse_unless_judges_players(spec);
  std::vector<Game> games = read_corpus_for(*arguments.input, spec.schema, files);
  if (is_subtitles) check_subtitles(arguments.out.value_or(""), games);
  if (out && !is_subtitles) refuse_to_lose_labels(*out, games, spec.schema);
  const auto recordings = page ? find_recordings(arguments.video.videos, games) : std::vector<Recordings>();
  VideoSource video = arguments.video.source(device);
  if (page && video.videos && !video.features && !video.seats && video.jobs == 0 && !video_settings_of(spec)) {
    note("this model was trained without video, so only the page uses it");
    video = {};
  }
  add_modalities_for(spec, games, *arguments.input,
                     {video, arguments.modalities.folders(), arguments.modalities.claims});

  const Track track = spec.options.track;
  if (vectors) {
    vectors->write(vectors_file(vectors_of(predictor, games), track));
    note("wrote the vectors of {} lines to {}", count_lines(games), arguments.vectors.value_or(""));
  }
  if (!out && !page && !players_out) return;
  const GamePredictions predictions = predict_games(predictor, games, arguments.argmax);
  const std::string kind = track == Track::kPublic ? "" : track_name(track) + " ";
  if (out) {
    out->write(is_subtitles ? verdict_subtitles(arguments.out.value_or(""), games[0].table, predictions.lines,
                                                spec.schema, track)
                            : predictions_csv(games, predictions.lines, spec.schema, track));
    note("wrote {} {}predictions to {}", predictions.lines.size(), kind, arguments.out.value_or(""));
  }
  if (page) {
    page->write(make_verdicts_page(page_contents(arguments, spec, games, predictions.lines), recordings,
                                   arguments.page.value_or("")));
    note("wrote {}; open it in a browser", arguments.page.value_or(""));
  }
  if (players_out) {
    players_out->write(players_csv(games, predictions.players, spec.schema, track));
    note("wrote {}verdicts on the players of {} games to {}", kind, games.size(), arguments.players_out.value_or(""));
  }
}

}  // namespace

void add_predict(const Command& miva) {
  const auto arguments = std::make_shared<PredictArguments>();
  const Command command = miva.add(
      "predict", "Give a verdict for every line: in the benchmark's predictions CSV, as subtitles or a page, or live");
  command.required("MODEL", arguments->model, kModelHelp);
  command.option("INPUT", arguments->input, kInputHelp);
  command.option("--out", arguments->out, "The CSV file to write, or subtitles if it ends in .vtt or .srt");
  command.option("--page", arguments->page, "An HTML page of the verdicts, which plays what --videos names");
  command.option("--players-out", arguments->players_out,
                 "A CSV file of each player's probable team, as of the game's end");
  command.option("--vectors", arguments->vectors,
                 "A .safetensors file of each line's vectors: line, fused and history");
  command.flag("--stream", arguments->stream, R"(Answer each {"speaker": ..., "line": ...} on standard input at once)");
  command.flag("--argmax", arguments->argmax, "Leave out the thresholds and calibration from dev");
  command.device(arguments->device);
  command.precision(arguments->precision);
  arguments->files.add_to(command);
  arguments->video.add_to(command);
  arguments->modalities.add_to(command);
  command.action(
      [arguments] { with_memory_advice("lower --jobs, or use --device cpu", [&] { predict(*arguments); }); });
}

}  // namespace miva
