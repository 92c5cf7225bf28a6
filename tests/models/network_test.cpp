#include "models/network.h"

#include "support/process.h"
#include "support/tiny.h"
#include "train/examples.h"
#include "train/freezing.h"
#include "train/new_model.h"

namespace miva {
namespace {

Json loss_setup(const LossOptions& options, const std::vector<Game>& games) {
  std::vector<int> classes(3);
  std::vector<std::vector<int>> strategies(benchmark_schema().strategies.size(), {0, 0});
  for (const Game& game : games) {
    for (const Label& label : game.labels) {
      if (label.veracity) ++classes[*label.veracity];
      for (size_t i = 0; const bool used : label.strategies.value_or(Strategies())) ++strategies[i++][used ? 1 : 0];
    }
  }
  return {{"beta", options.veracity.beta},
          {"strategy_weight", options.strategy_weight},
          {"team_weight", options.team_weight},
          {"class_counts", classes},
          {"strategy_counts", strategies}};
}

class WholeModel : public ::testing::TestWithParam<Words> {};

TEST_P(WholeModel, HasPyTorchsOutputsLossAndGradients) {
  const Scratch scratch;
  const Words settings =
      GetParam() + Words{"data.simulation.cue_width=3", "encoder.layers=2", "train.modality_dropout=0.3"};
  const Config config = tiny_config(settings);
  save_model(random_predictor(settings).model(), scratch.path());
  const auto model = load_model(scratch.path());
  auto games = simulate_games(config.data.simulation);
  for (Game& game : games) {
    for (size_t line = 0; line < game.labels.size(); line += 3) game.labels[line].second_veracity = kLie;
    game.labels[4].claims.reset();
  }
  const Examples examples(config, {.train = games}, *model, Stage::kWhole);
  const Batch batch = {{0, 0, 20}, {1, 3, 8}, {2, 10, 24}};
  Inputs inputs = examples.inputs(batch, 0);
  const Targets targets = examples.targets(batch);

  NamedTensors tensors = {{"target.veracity", targets.veracity},
                          {"target.strategies", targets.strategies},
                          {"target.second", targets.second_veracity},

                          {"target.teams", targets.teams}};
  if (targets.tags.defined()) tensors["target.tags"] = targets.tags.to(at::kLong);
  for (const auto& [name, tensor] : named_inputs(inputs)) tensors[name] = *tensor;
  write_safetensors(scratch / "batch.safetensors", tensors);
  Json setup = loss_setup(config.loss, games);
  setup["passages"] = {20, 5, 14};
  write_json(scratch / "setup.json", setup);
  run_reference("network.py", {scratch.path()});
  const NamedTensors expected = read_safetensors(scratch / "expected.safetensors");

  const std::vector<Parameter> learned = start_learning(config, *model);
  ASSERT_GT(learned.size(), 40);
  for (const bool portable : {false, true}) {
    model->network->zero_grad();
    const Outputs outputs = model->network->forward(inputs, {.kernels = portable ? kPortable : Kernels()});
    const at::Tensor loss = Loss(config.loss, model->spec.schema, games)(outputs, targets);
    loss.backward();
    NamedTensors ours = {{"veracity", outputs.veracity},
                         {"strategies", outputs.strategies},
                         {"teams", outputs.teams},

                         {"loss", loss}};
    if (targets.tags.defined()) ours["tags"] = outputs.tags;
    for (const Parameter& parameter : learned) ours["gradient." + parameter.name] = parameter.value.grad();
    for (const auto& [name, value] : ours) {
      const at::Tensor& theirs = expected.at(name);
      const auto largest = theirs.abs().max().item<double>();
      EXPECT_GT(largest, 0) << name << " takes no part, so this shows nothing of it";
      EXPECT_LT((value - theirs).abs().max().item<double>(), 1e-4 * largest) << name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Modules, WholeModel,
                         ::testing::Values(Words{"fusion.name=gates", "claims.source=tagger"},
                                           Words{"fusion.name=attention", "model.lie_head=deep"},
                                           Words{"fusion.name=concatenation", "history.name=none"},
                                           Words{"model.lie_head=fitted"}),
                         [](const auto& test) { return test.param[0].substr(test.param[0].find('=') + 1); });

// Its tensors are under no name that anything else knows, and one is PyTorch's own.
class Probe : public History {
 public:
  explicit Probe(const ModelSpec& spec)
      : ours_(add_parameter("ours", {spec.options.width}, {.mean = 5, .deviation = 0.1})),
        theirs_(register_parameter("theirs", at::randn({spec.options.width}))),
        fixed_(register_parameter("fixed", at::ones({1}), /*requires_grad=*/false)) {}

  at::Tensor empty_memory() const override { return fixed_; }
  at::Tensor forward(const at::Tensor& lines, const HistoryInputs& /*inputs*/, at::Tensor& /*memory*/,
                     const Pass& /*pass*/) override {
    return lines * ours_ + theirs_;
  }

 private:
  at::Tensor ours_;
  at::Tensor theirs_;
  at::Tensor fixed_;
};

TEST(Network, StartsEveryParameterFromTheSeedAndLeavesPyTorchsGeneratorAlone) {
  const Register<History, Probe> probe("probe");
  const auto made = [](const char* seed) {
    const Config config = tiny_config({"history.name=probe", seed});
    return new_model(config, benchmark_schema(), simulate_games({.games = 4})).model->network->learnable();
  };
  at::manual_seed(7);
  const at::Tensor next = at::randn({4});
  at::manual_seed(7);
  const NamedTensors first = made("seed=1");
  EXPECT_TRUE(at::randn({4}).equal(next));
  EXPECT_NEAR(first.at("history.ours").mean().item<double>(), 5, 0.2);
  EXPECT_FALSE(first.contains("history.fixed"));
  EXPECT_EQ(weights_digest(made("seed=1")), weights_digest(first));
  const NamedTensors other = made("seed=2");
  for (const char* name : {"history.ours", "history.theirs"})
    EXPECT_FALSE(other.at(name).equal(first.at(name))) << name;
}

TEST(Network, EveryStateFeatureHasANameOfItsOwn) {
  const Predictor oracle = random_predictor({"model.track=oracle"});
  const Modality& state = *oracle.spec().modality(kState);
  EXPECT_EQ(std::set(state.features.begin(), state.features.end()).size(), state.width);

  const Game game{.table = table_of({"Ana: I was the Seer.", "Bo: I was the Seer."}, {"Ana", "Bo"}),
                  .secrets = {.dealt = {"Seer", "Werewolf"}}};
  const std::vector<float> values = game_lines(game, oracle.model()).facts[1].modalities[0].read();
  ASSERT_EQ(values.size(), state.width);
  const auto value_of = [&](const char* name) {
    return values.at(std::ranges::find(state.features, name) - state.features.begin());
  };
  for (const char* name : {"claims:Seer", "role_is_shared", "role_is_contested", "claimed_too_late", "dealt:Werewolf",
                           "claims_false_role"})
    EXPECT_GT(value_of(name), 0) << name;
  for (const char* name : {"claims:Robber", "has_changed_role", "role_is_unrivalled", "dealt:Seer", "is_village"})
    EXPECT_EQ(value_of(name), 0) << name;
}

}  // namespace
}  // namespace miva
