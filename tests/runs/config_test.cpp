#include "runs/config.h"

#include "support/process.h"
#include "support/support.h"
#include "train/idle_keys.h"

namespace miva {
namespace {

std::string config_error(const char* text, const std::vector<std::string>& settings = {}) {
  const Scratch scratch;
  return refusal([&] { read_config(scratch.write("c.json", text), settings); });
}

TEST(Config, SuggestsTheNearestKey) {
  EXPECT_THAT(config_error(R"({"train": {"epcohs": 2}})"),
              HasSubstr(R"(c.json: unknown key "train.epcohs"; did you mean "train.epochs"?)"));
  EXPECT_THAT(config_error(R"({"epochs": 2})"), HasSubstr(R"(did you mean "train.epochs"?)"));
  EXPECT_THAT(config_error("{}", {"loss.veracity.bta=0.9"}), HasSubstr(R"(did you mean "loss.veracity.beta"?)"));
}

TEST(Config, RefusesBadValues) {
  EXPECT_THAT(config_error(R"({"train": {"epochs": -1}})"),
              HasSubstr("train.epochs is -1; expected a whole number from 0"));
  EXPECT_THAT(config_error("{}", {"loss.veracity.kind=hinge"}),
              HasSubstr("class_balanced, inverse_frequency, focal or unweighted"));
  EXPECT_THAT(config_error("{}", {"model.heads=5"}), HasSubstr("must be a multiple of model.heads"));
  EXPECT_THAT(config_error("{}", {"seed"}), HasSubstr("expected KEY=VALUE"));
  EXPECT_THAT(config_error(R"({"extends": "c.json"})"), HasSubstr("circle"));
  EXPECT_THAT(config_error("{\n\"seed\": 1,\n}"), HasSubstr("line 3"));
}

TEST(Config, LayersFilesAndSettingsAndReadsBackResolved) {
  const Scratch scratch;
  scratch.write("base.json", R"({"seed": 4, "train": {"epochs": 7, "clip": 2}})");
  const Config config =
      read_config(scratch.write("sub/c.json", R"({"extends": "../base.json", "train": {"epochs": 8}})"),
                  {"train.clip=3", "name=2026", "encoder.name="});
  EXPECT_EQ(config.seed, 4);
  EXPECT_EQ(config.train.epochs, 8);
  EXPECT_EQ(config.train.clip, 3);
  EXPECT_EQ(config.name, "2026");
  EXPECT_EQ(config.encoder.name, "");
  EXPECT_EQ(config_json(read_config(scratch.write("resolved.json", json_text(config_json(config))))),
            config_json(config));
}

TEST(Config, ChecksAModulesNameAndItsOwnOptions) {
  EXPECT_THAT(config_error("{}", {"fusion.name=sum"}),
              HasSubstr(R"(fusion.name is "sum"; expected attention, concatenation or gates)"));
  EXPECT_THAT(config_error("{}", {"fusion.hidden_width=8"}),
              HasSubstr(R"(the fusion "gates" has no option "hidden_width")"));
  const char* const concatenation = R"({"fusion": {"name": "concatenation", "hidden_width": 8}})";
  EXPECT_THAT(config_error(concatenation, {"fusion.hidden_width=0"}), HasSubstr("fusion.hidden_width is 0; expected"));
  EXPECT_EQ(config_error(concatenation, {"fusion.name=gates"}), "nothing was refused");
  EXPECT_EQ(read_config("", {"fusion.hidden_width=8", "fusion.name=concatenation"}).fusion.options["hidden_width"], 8);
  const auto idle = [](const Words& settings) {
    return refusal([&] { refuse_idle_keys({.config = read_config("", settings)}); });
  };
  EXPECT_THAT(idle({"history.name=none", "model.window=4"}), HasSubstr("model.window has no effect"));
  EXPECT_THAT(idle({"history.name=attention", "model.history_layers=0"}), HasSubstr("history.name has no effect"));
  EXPECT_EQ(idle({"history.name=none", "fusion.name=attention", "model.heads=2"}), "nothing was refused");
}

TEST(Config, TakesAWholeNumberWithADecimalPoint) {
  EXPECT_EQ(read_config("", {"train.epochs=8.0"}).train.epochs, 8);
  EXPECT_THAT(config_error("{}", {"train.epochs=8.5"}), HasSubstr("expected a whole number"));
}

TEST(Config, RefusesAKeyThatCanHaveNoEffect) {
  const auto outcome = [](const char* file, const Words& settings) {
    return refusal([&] { refuse_idle_keys({.config = read_config(source_file(file), settings)}); });
  };
  for (const std::string setting : {"data.split_seed=2", "data.simulation.games=9", "corpus.numbers=[\"a\"]",
                                    "encoder.width=32", "loss.veracity.gamma=1", "video.frames=1"})
    EXPECT_THAT(outcome("configs/benchmark.json", {setting}),
                AllOf(HasSubstr(setting.substr(0, setting.find('='))), HasSubstr("no effect")));
  EXPECT_EQ(outcome("configs/benchmark.json", {"data.split_by=player", "data.split_seed=2"}), "nothing was refused");
  EXPECT_THAT(outcome("configs/demo.json", {"data.shared_recordings=true"}), HasSubstr("no effect"));
  EXPECT_EQ(outcome("configs/demo.json", {"data.source=benchmark", "encoder.name=x"}), "nothing was refused");
  EXPECT_EQ(outcome("tests/fixtures/0.1.0/bert/run/config.json", {}), "nothing was refused");

  const Scratch scratch;
  const std::string marked = source_file("tests/cases/splits-before.csv");
  EXPECT_THAT(run(tiny_training(scratch / "run", {"data.split_seed=2"}) + Words{"--data", marked}).err,
              HasSubstr("marks its own splits"));
  EXPECT_THAT(
      run(tiny_training(scratch / "run", {"model.width=32"}) + Words{"--data", marked, "--init", stored_run()}).err,
      HasSubstr("--init keeps its own, 16"));
}

TEST(Config, EveryShippedOneIsValidAndEveryKeyIsDocumented) {
  for (const char* folder : {"configs", "configs/video", "configs/ablations"}) {
    const auto files = list_files(source_file(folder), ".json");
    ASSERT_THAT(files, Not(IsEmpty()));
    for (const fs::path& file : files) EXPECT_NO_THROW(refuse_idle_keys({.config = read_config(file)})) << file;
  }
  const std::string manual = read_text(source_file("docs/configuration.md")) + read_text(source_file("docs/video.md")) +
                             read_text(source_file("docs/your-own-game.md")) +
                             read_text(source_file("docs/transcripts.md")) +
                             read_text(source_file("docs/extending.md"));
  const Json keys = config_json(read_config("", {"fusion.name=concatenation", "modalities.gaze.folder=x"})).flatten();
  for (const auto& [key, value] : keys.items()) EXPECT_THAT(manual, HasSubstr(key.substr(key.rfind('/') + 1) + "`"));
}

}  // namespace
}  // namespace miva
