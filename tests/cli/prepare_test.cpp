#include "support/server.h"
#include "support/tiny.h"
#include "support/videos.h"

namespace miva {
namespace {

TEST(Prepare, GetsWhatExtractionLaterNeedsWithoutANetwork) {
  const Scratch scratch;
  const fs::path resnet = write_tiny_resnet(scratch / "resnet");
  const Server hub(
      [&](const Asked& asked) { return Reply{.body = read_bytes(resnet / fs::path(asked.path).filename())}; });
  const Setting endpoint("HF_ENDPOINT", hub.url());
  const Setting cache("HF_HUB_CACHE", scratch / "hub");
  const std::string config = scratch.write(
      "c.json",
      R"({"data": {"source": "simulated"}, "encoder": {"name": ""}, "video": {"view": "frame", "encoder": "some/resnet"}})");
  const std::string game = scratch.write("games/a.csv", "Timestamp,Speaker,Line\n0:00,Ana,Hello.\n");
  write_video(scratch / "games/a.mkv", 10, 20, [](int) { return cv::Mat(32, 32, CV_8UC3, cv::Scalar::all(9)); });
  const auto extract_offline = [&] {
    const Setting offline("HF_HUB_OFFLINE", "1");
    return run_miva(
        {"extract", game, "--videos", scratch / "games", "--config", config, "--out", scratch / "features"});
  };
  EXPECT_THAT(extract_offline().err, HasSubstr("miva prepare"));
  succeed({"prepare", config, "--video"});
  EXPECT_THAT(extract_offline().out, HasSubstr("covers 1 of 1"));
}

TEST_F(RealData, FetchGetsDiplomacyFromAMirror) {
  if (!fs::exists(data() / "diplomacy")) GTEST_SKIP() << "run `miva data fetch diplomacy`";
  const Scratch scratch;
  const Server mirror([](const Asked& asked) {
    return Reply{.body = read_bytes(data() / "diplomacy" / fs::path(asked.path).filename())};
  });
  const Setting github("MIVA_GITHUB_MIRROR", mirror.url());
  for (int time = 0; time < 2; ++time) succeed({"data", "fetch", "diplomacy", "--data", scratch.path()});
  EXPECT_EQ(mirror.requests().size(), 3);
  EXPECT_EQ(fs::file_size(scratch / "diplomacy/train.jsonl"), fs::file_size(data() / "diplomacy/train.jsonl"));
}

}  // namespace
}  // namespace miva
