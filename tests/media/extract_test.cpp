#include "media/extract.h"

#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

#include "base/json.h"
#include "data/corpus.h"
#include "data/formats/arrays.h"
#include "support/tiny.h"
#include "support/videos.h"

namespace miva {
namespace {

using enum Sighting;

std::vector<Sighting> sightings(const GameFeatures& features) {
  std::vector<Sighting> result;
  for (const LineFeatures& line : features) {
    EXPECT_EQ(line.vectors.empty(), line.sighting != kSeen);
    result.push_back(line.sighting);
  }
  return result;
}

cv::Mat noise(int frame) {
  cv::Mat image(32, 32, CV_8UC3);
  cv::RNG(frame + 1).fill(image, cv::RNG::UNIFORM, 0, 256);
  return image;
}

Game game_at(const std::vector<std::optional<double>>& times) {
  Game game{.id = "night_Game1"};
  for (const auto& seconds : times)
    game.table.lines.push_back({.speaker = "Ana", .text = "That is so.", .seconds = seconds});
  return game;
}

// Whole frames, which need no faces.
class Extraction : public ::testing::Test {
 protected:
  GameFeatures extract(const Game& game, bool from_videos = true) {
    GameFeatures features;
    const VideoSource source{from_videos ? std::optional(videos_) : std::nullopt, scratch_ / "features"};
    cached_ = gather_features({&game, 1}, source, settings_, [&](size_t, GameFeatures got) {
                features = std::move(got);
              }).json()["games"][0]["cached"];
    return features;
  }

  Scratch scratch_;
  fs::path videos_ = scratch_.write("videos/notes.txt", "").parent_path();
  VideoSettings settings_{.view = "frame", .encoder = write_tiny_resnet(scratch_ / "resnet"), .crop_size = 32};
  bool cached_ = false;
};

TEST_F(Extraction, MasksWhatItCannotSeeAndSaysWhy) {
  write_video(videos_ / "night_Game1_1.mkv", 10, 50, noise);
  scratch_.write("videos/night_Game1_2.mp4", "not a video");
  fs::create_directories(videos_ / "night_Game1_4");
  cv::imwrite(videos_ / "night_Game1_4/frame_00_00_03.jpg", noise(1));
  EXPECT_THAT(sightings(extract(game_at({2, 1, std::nullopt, 4.5, 200, 1, 200, 1, 200, 3, 9}))),
              ElementsAre(kSeen, kSeen, kNoTime, kNoFrames, kNoFrames, kUnreadable, kUnreadable, kNoVideo, kNoVideo,
                          kSeen, kNoFrames));
}

TEST_F(Extraction, KeepsTheLinesBeforeTheBreakInATruncatedFile) {
  const fs::path video = videos_ / "night_Game1.mkv";
  write_video(video, 10, 100, noise);
  const Game game = game_at({0, 8});
  const GameFeatures whole = extract(game);
  fs::resize_file(video, fs::file_size(video) / 2);
  const GameFeatures cut = extract(game);
  EXPECT_THAT(sightings(cut), ElementsAre(kSeen, kNoFrames));
  EXPECT_TRUE(same_features(cut[0], whole[0]));
}

TEST_F(Extraction, GivesEachValueAndItsChangeFromTheSpeakersPast) {
  write_video(videos_ / "night_Game1.mkv", 10, 60, noise);
  Game game = game_at({0, 2, 4});
  game.table.lines[1].speaker = "Bram";
  const GameFeatures lines = extract(game);
  const size_t half = lines[0].vectors.at("body").size() / 2;
  ASSERT_EQ(half, 1 + 8);
  for (size_t i = 0; i < half; ++i) {
    EXPECT_TRUE(std::isnan(lines[0].vectors.at("body").read()[half + i]) &&
                std::isnan(lines[1].vectors.at("body").read()[half + i]));
    EXPECT_FLOAT_EQ(lines[2].vectors.at("body").read()[half + i],
                    lines[2].vectors.at("body").read()[i] - lines[0].vectors.at("body").read()[i]);
  }
}

TEST_F(Extraction, AnEndTimeClosesTheWindow) {
  Game game = game_at({0});
  const auto with_others_from = [&](int frame) {
    write_video(videos_ / "night_Game1.mkv", 10, 60, [&](int at) { return noise(at < frame ? at : at + 100); });
    return extract(game)[0];
  };
  EXPECT_FALSE(same_features(with_others_from(8), with_others_from(60)));
  game.table.lines[0].end = 0.8;
  EXPECT_TRUE(same_features(with_others_from(8), with_others_from(60)));
  game.table.lines[0].end = 6;
  EXPECT_FALSE(same_features(with_others_from(45), with_others_from(60)));
  settings_.end_times = false;
  EXPECT_TRUE(same_features(with_others_from(45), with_others_from(60)));
}

TEST_F(Extraction, WritesFilesThatSafetensorsReads) {
  write_video(videos_ / "night_Game1.mkv", 10, 60, noise);
  write_sound(videos_ / "night_Game1.wav", buzz(200, 2));
  const Game game = game_at({0, 4, 9});
  const GameFeatures lines = extract(game);
  const Json file =
      Json::parse(run_reference("feature_file.py", {feature_path(scratch_ / "features", game, settings_)}));
  EXPECT_EQ(file["has_body"], Json({true, true, false}));
  EXPECT_EQ(file["has_voice"], Json({true, false, false}));
  EXPECT_EQ(file["body"][1][3].get<float>(), lines[1].vectors.at("body").read()[3]);
  EXPECT_EQ(file["features"]["voice"][0], "pitch");
  EXPECT_NEAR(file["voice"][0][0].get<double>(), 12, 0.05);
}

TEST_F(Extraction, CachesByContentAndSettings) {
  const fs::path video = videos_ / "night_Game1.mkv";
  write_video(video, 10, 30, noise);
  const Game game = game_at({0});
  const LineFeatures first = extract(game)[0];
  EXPECT_FALSE(cached_);
  EXPECT_TRUE(same_features(extract(game)[0], first));
  EXPECT_TRUE(cached_);

  const fs::path stored = feature_path(scratch_ / "features", game, settings_);
  write_file(stored, read_bytes(stored).substr(0, fs::file_size(stored) - 1));
  EXPECT_THAT(refusal([&] { extract(game, false); }), HasSubstr("cut short or damaged"));
  EXPECT_TRUE(same_features(extract(game)[0], first));

  write_video(video, 10, 30, [](int frame) { return noise(frame + 100); });
  const LineFeatures second = extract(game)[0];
  EXPECT_FALSE(same_features(second, first));

  settings_.frames = 1;
  EXPECT_THAT(refusal([&] { extract(game, false); }), HasSubstr("video.frames is 3, not 1"));
  EXPECT_FALSE(same_features(extract(game)[0], second));
  settings_.frames = 3;
  EXPECT_THAT(refusal([&] { extract(game_at({1}), false); }), HasSubstr("another transcript"));

  fs::remove(video);
  EXPECT_TRUE(same_features(extract(game)[0], second));
}

TEST_F(Extraction, ReadsLaisFeaturesByRecIdAndNotByPosition) {
  run_reference("npy.py", {scratch_.path()});
  EXPECT_EQ(read_npy(scratch_ / "single.npy").rows, read_npy(scratch_ / "double.npy").rows);
  EXPECT_EQ(read_npy(scratch_ / "single.npy").rows, read_npy(scratch_ / "fortran.npy").rows);
  fs::copy(scratch_ / "single.npy", videos_ / "night_Game1.npy");
  settings_.view = "npy";
  const Game game = game_at({1, 1, 5, 7});
  EXPECT_THAT(sightings(extract(game)), ::testing::Each(kNoRecId));

  Json dialogue;
  for (const auto& [id, time] : {std::pair(3, "00:01"), {4, "00:01"}, {6, "00:03"}, {8, "00:05"}, {30, "00:07"}}) {
    dialogue.push_back({{"Rec_Id", id}, {"speaker", "Ana"}, {"timestamp", time}, {"utterance", "That is so."}});
  }
  write_json(videos_ / "Youtube/split/test.json",
             Json::array({{{"video_name", "night"}, {"Game_ID", "Game1"}, {"Dialogue", dialogue}}}));
  const GameFeatures lines = extract(game);
  ASSERT_THAT(sightings(lines), ElementsAre(kSeen, kSeen, kSeen, kNoFrames));
  EXPECT_THAT((std::vector{lines[0].vectors.at("body").read()[0], lines[1].vectors.at("body").read()[0],
                           lines[2].vectors.at("body").read()[5]}),
              ElementsAre(21, 31, 76));

  fs::resize_file(videos_ / "night_Game1.npy", 200);
  EXPECT_THAT(refusal([&] { extract(game); }), HasSubstr("cut short"));
  for (const char* name : {"turned.npy", "turned-wide.npy", "by-frame.npy", "crops-last.npy"}) {
    fs::copy(scratch_ / name, videos_ / "night_Game1.npy", fs::copy_options::overwrite_existing);
    EXPECT_THAT(refusal([&] { extract(game); }), HasSubstr("one row for each Rec_Id")) << name;
  }
}

TEST_F(Extraction, RefusesAVideoThatCouldBeAnotherGames) {
  write_video(videos_ / "monday/night_Game1.mkv", 10, 20, noise);
  fs::create_symlink("monday/night_Game1.mkv", videos_ / "night_Game1.mkv");
  EXPECT_THAT(sightings(extract(game_at({0}))), ElementsAre(kSeen));
  write_video(videos_ / "friday/night_Game1.mkv", 10, 20, noise);
  EXPECT_THAT(refusal([&] { extract(game_at({0})); }), HasSubstr("have the same name"));

  write_video(videos_ / "g_1.mkv", 10, 20, noise);
  std::vector<Game> games = {game_at({0}), game_at({0})};
  games[0].id = "g";
  games[1].id = "g_1";
  EXPECT_THAT(refusal([&] { attach_features(games, {videos_}, settings_, {"face", "body"}); }),
              HasSubstr("the video of both g and g_1"));
}

TEST_F(Extraction, RefusesASeatMapWithATrackThatTheVideoLacks) {
  write_video(videos_ / "night_Game1.mkv", 10, 40, noise);
  write_file(videos_ / "night_Game1.seats.json", R"({"Ana": 7.0})");
  settings_.view = "speaker";
  settings_.detector = "cascade";
  EXPECT_THAT(refusal([&] { extract(game_at({0})); }), HasSubstr("seats.json: the video has no track 7"));
}

TEST_F(Extraction, ItsSettingsTravelWithTheModel) {
  const auto games = simulate_games({.games = 4});
  write_simulated_corpus(games, benchmark_schema(), scratch_ / "games");
  for (size_t i = 1; i < games.size(); ++i) write_video(videos_ / (games[i].id + ".mkv"), 2, 120, noise);
  const auto with_settings = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--set", "video.view=frame", "--set", "video.crop_size=32", "--set",
                                       "video.encoder=" + settings_.encoder});
    return arguments;
  };
  const Json coverage = Json::parse(succeed(
      with_settings({"extract", scratch_ / "games", "--videos", videos_, "--out", scratch_ / "features", "--json"})));
  EXPECT_EQ(coverage["no_video"], games[0].labels.size());
  const std::vector<std::string> train = {"train",      source_file("tests/fixtures/tiny.json"),
                                          "--data",     scratch_ / "games",
                                          "--features", scratch_ / "features",
                                          "--out",      scratch_ / "run"};
  EXPECT_THAT(complaint(train), HasSubstr("video.view is \"frame\", not \"speaker\""));
  succeed(with_settings(train));
  EXPECT_THAT(succeed({"eval", scratch_ / "run"}), HasSubstr("text + state + frame"));

  std::vector<std::string> fine_tune = train;
  fine_tune.back() = scratch_ / "child";
  fine_tune.insert(fine_tune.end(), {"--init", scratch_ / "run"});
  succeed(fine_tune);
  EXPECT_EQ(read_config(scratch_ / "child/config.json").video.view, "frame");

  const auto predict = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"predict", scratch_ / "run", scratch_ / "games", "--out", scratch_ / "p.csv"});
    succeed(flags);
    return read_text(scratch_ / "p.csv");
  };
  EXPECT_EQ(predict({"--videos", videos_}), predict({"--features", scratch_ / "features"}));
  EXPECT_NE(predict({"--videos", videos_}), predict({}));
  EXPECT_THAT(complaint({"predict", source_file("tests/fixtures/0.1.0/run"), scratch_ / "games", "--out",
                         scratch_ / "p.csv", "--videos", videos_}),
              HasSubstr("trained without video"));
}

TEST(StoredFeatures, StillOpen) {
  const fs::path stored = source_file("tests/fixtures/0.1.0");
  const Game game = read_corpus(stored / "corpus", benchmark_schema()).at(0);
  const GameFeatures lines =
      FeatureFolder(stored / "features").find(game, {.view = "npy"}).value_or(FeatureFile()).lines;
  ASSERT_EQ(lines.size(), game.labels.size());
  EXPECT_THAT(lines[0].vectors.at("body").read(), ElementsAre(1, 2, ::testing::IsNan(), ::testing::IsNan()));
  EXPECT_EQ(lines.back().sighting, kNoFrames);
}

TEST(StoredFeatures, KeepTheMeasuresThatTheyWereMadeWith) {
  const Json stored = read_json(stored_run() / "config.json")["video"];
  for (const VideoSettings& settings :
       {read_stored_settings(stored, ""), read_config(stored_run() / "config.json").video}) {
    EXPECT_EQ(
        settings_difference(
            settings, {.measures = "motion", .voice = false, .encoder = "timm/resnet18.a1_in1k", .end_times = false}),
        "");
    EXPECT_THAT(settings_difference(settings, {}), HasSubstr(R"(video.measures is "motion", not "landmarks")"));
  }
}

TEST_F(Clips, AnEncoderAddsToEitherKindOfMeasures) {
  const Scratch scratch;
  fs::copy(clip("gesture-yes.mkv"), scratch / "night_Game1.mkv");
  scratch.write("night_Game1.seats.json", R"({"Ana": 1})");
  VideoSettings settings{.detector = "libfacedetection"};
  const auto body = [&] { return features_from(scratch.path(), game_at({0}), settings)[0].vectors.at("body").read(); };
  const std::vector<float> alone = body();
  settings.encoder = write_tiny_resnet(scratch / "resnet");
  const std::vector<float> both = body();
  EXPECT_EQ(both.size(), alone.size() + (2UL * 9));
  EXPECT_EQ(both[6], alone[6]);

  const Setting no_models("MIVA_MEDIAPIPE", scratch.path());
  EXPECT_THAT(refusal(body), AllOf(HasSubstr("face_landmark.tflite is missing"), HasSubstr("mediapipe==0.10.21")));
  settings.measures = "motion";
  EXPECT_EQ(body().size(), 2 * (8 + 9));
}

TEST_F(Clips, NoLineDependsOnLaterVideoOrLaterLines) {
  const Scratch scratch;
  const std::vector<Actor> actors = {cast_actor(clip("gesture-sorry.mkv")), cast_actor(clip("gesture-walk.mkv"))};
  const StagedGame staged = stage_game(actors, 1, 12);
  const auto extract = [&](int video_lines, size_t text_lines) {
    write_video(scratch / "videos" / (staged.game.id + ".mkv"), kStagedRate, staged.frames * video_lines / 12,
                staged.draw);
    Game game = staged.game;
    game.table.lines.resize(text_lines);
    return features_from(scratch / "videos", game);
  };
  const GameFeatures whole = extract(12, 12);
  const GameFeatures cut_video = extract(8, 12);
  const GameFeatures cut_text = extract(12, 8);
  ASSERT_EQ(whole[7].sighting, kSeen);
  for (size_t line = 0; line < 8; ++line) {
    EXPECT_TRUE(same_features(whole[line], cut_video[line])) << line;
    EXPECT_TRUE(same_features(whole[line], cut_text[line])) << line;
  }
  EXPECT_EQ(cut_video[8].sighting, kNoFrames);

  scratch.write("videos/" + staged.game.id + ".seats.json", R"({")" + staged.game.table.lines[0].speaker + R"(": 4})");
  EXPECT_EQ(whole[0].sighting, kUnsure);
  EXPECT_EQ(extract(1, 1)[0].track, 4);
}

}  // namespace
}  // namespace miva
