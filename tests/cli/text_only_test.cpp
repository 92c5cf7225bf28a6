#include "support/process.h"

namespace miva {
namespace {

TEST(TextOnlyBuild, TrainsAndPredictsAndSaysWhatItLacks) {
  const Scratch scratch;
  const std::string program = scratch / "miva";  // away from the build's video module
  fs::copy(fs::path(MIVA_BUILD) / "bin/miva_text_only", program);
  EXPECT_THAT(must_run({"ldd", MIVA_PROGRAM}).out, AllOf(Not(HasSubstr("opencv")), HasSubstr("libcurl")));
  EXPECT_THAT(must_run({"ldd", program}).out, AllOf(Not(HasSubstr("opencv")), Not(HasSubstr("libcurl"))));

  const auto training = [&](const char* out, const Words& settings) {
    Words command = tiny_training(scratch / out, settings);
    command[0] = program;
    return command;
  };
  must_run(training("run", {}));
  const fs::path game = scratch.write("games/a.csv", "Speaker,Line\nAna,I was the Seer.\n");
  must_run({program, "predict", scratch / "run", game, "--out", scratch / "p.csv"});
  for (const Words& command :
       {Words{program, "tracks", game},
        Words{program, "extract", game, "--videos", scratch / "games", "--out", scratch / "features"},
        training("seeing", {}) + Words{"--videos", scratch / "games"}}) {
    EXPECT_THAT(run(command), ::testing::FieldsAre(2, "", HasSubstr("built without video"))) << command[1];
  }
  const Setting cache("HF_HUB_CACHE", scratch / "hub");
  EXPECT_THAT(run(training("pretrained", {"encoder.name=some/encoder"})).err, HasSubstr("built without HTTP"));
}

}  // namespace
}  // namespace miva
