#include <ATen/Context.h>
#include <ATen/ops/empty.h>

#include <csignal>

#include "models/encoders/image_encoder.h"
#include "models/torch_modes.h"
#include "support/runs.h"
#include "support/tiny.h"
#include "train/learner.h"
#include "train/new_model.h"

#ifdef MIVA_CUDA
#include <c10/cuda/CUDAFunctions.h>

#endif

namespace miva {
namespace {

Words on_gpu(Words command) {
  std::ranges::replace(command, std::string("cpu"), std::string("cuda"));
  return command;
}

TEST(Device, OneThatIsNotThereIsRefused) {
  EXPECT_THAT(refusal([] { choose_device("gpu"); }), HasSubstr("expected auto, cpu, cuda or cuda:N"));
  EXPECT_THAT(refusal([] { choose_device("cuda:99"); }), HasSubstr("cuda:99"));
  EXPECT_EQ(choose_device("auto").gpu.has_value(), count_gpus() > 0);
  const Scratch scratch;
  const Setting hidden("CUDA_VISIBLE_DEVICES", "-1");
  const Outcome outcome = run(on_gpu(tiny_training(scratch / "run")));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("use --device cpu"));
  EXPECT_FALSE(fs::exists(scratch / "run"));
}

TEST(Device, RunningOutOfMemoryNamesTheSetting) {
  const auto too_much = [] {
    with_memory_advice("lower it", [] { at::empty({int64_t{1} << 50}, choose_device("auto").torch()); });
  };
  EXPECT_THAT(too_much, ::testing::ThrowsMessage<std::runtime_error>("out of memory; lower it"));
}

TEST(Device, TrainingKernelsAreSetOnlyUntilTheLastTrainingEnds) {
  const auto settings = [] {
    const at::Context& torch = at::globalContext();
    return std::tuple{torch.userEnabledCuDNNSDP(), torch.deterministicAlgorithms(),
                      torch.deterministicFillUninitializedMemory()};
  };
  const auto before = settings();
  auto first = gpu_training_kernels(/*repeatable=*/true);
  auto second = gpu_training_kernels(/*repeatable=*/true);
  first.reset();
  EXPECT_EQ(settings(), std::tuple(false, true, false));
  second.reset();
  EXPECT_EQ(settings(), before);
}

class Gpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (count_gpus() == 0) GTEST_SKIP() << "needs a GPU, and the build of `make cuda`";
  }

  Scratch scratch_;
};

TEST_F(Gpu, ComputesTheGradientsOfTheCpu) {
  const Words settings = one_step() + Words{"data.simulation.cue_width=4"};
  must_run(tiny_training(scratch_ / "cpu", settings));
  for (const auto& [precision, tolerance] : {std::pair{"float32", 1e-4}, {"bfloat16", 3e-2}, {"float16", 1e-2}}) {
    must_run(
        on_gpu(tiny_training(scratch_ / precision, settings + Words{std::string("train.precision=") + precision})));
    EXPECT_LT(gradient_difference(scratch_ / "cpu", scratch_ / precision), tolerance) << precision;
  }
}

TEST_F(Gpu, PredictsAndEmbedsLikeTheCpu) {
  must_run(on_gpu(tiny_training(scratch_ / "run")));
  const auto games = simulate_games({.games = 3, .seed = 9});
  EXPECT_LT(largest_difference(Predictor(scratch_ / "run").predict(games),
                               Predictor(scratch_ / "run", {choose_device("cuda")}).predict(games)),
            1e-4);
  const fs::path resnet = write_tiny_resnet(scratch_ / "resnet");
  const std::vector<unsigned char> pixels(size_t{32} * 32 * 3, 77);
  EXPECT_THAT(ImageEncoder(resnet, choose_device("cuda")).embed(pixels, 32)[0],
              ::testing::Pointwise(::testing::FloatNear(1e-3), ImageEncoder(resnet).embed(pixels, 32)[0]));
}

TEST_F(Gpu, AndTheCpuResumeEachOthersCheckpoints) {
  const Words cpu = tiny_training(scratch_ / "run", {"train.epochs=20", "train.patience=20"}) + Words{"--resume"};
  for (const Words& command : {on_gpu(cpu), cpu}) {
    const auto before = checkpoints_of(scratch_ / "run");
    Process training(command);
    training.wait_until([&] { return checkpoints_of(scratch_ / "run") != before; });
    training.signal(SIGTERM);
    EXPECT_THAT(training.finish().err, HasSubstr("stopped and saved"));
  }
  EXPECT_THAT(must_run(on_gpu(cpu)).err, HasSubstr("resuming from step"));
  EXPECT_GT(dev_macro_f1(scratch_ / "run"), 55);
}

TEST_F(Gpu, TwoComputeTheGradientsOfOneThroughNccl) {
  if (count_gpus() < 2) GTEST_SKIP() << "needs two GPUs";
  must_run(tiny_training(scratch_ / "cpu", one_step()));
  must_run(on_ranks(2) + on_gpu(tiny_training(scratch_ / "mpirun", one_step())));
  must_run(Words{MIVA_PYTHON, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2", "--no-python"} +
           on_gpu(tiny_training(scratch_ / "torchrun", one_step())));
  for (const char* run : {"mpirun", "torchrun"})
    EXPECT_LT(gradient_difference(scratch_ / "cpu", scratch_ / run), 1e-4) << run;
}

#ifdef MIVA_CUDA
TEST_F(Gpu, IsWaitedForOnceInAStep) {
  struct Counter : c10::WarningHandler {
    void process(const c10::Warning& warning) override {
      waits += warning.msg().find("synchronizing") != std::string::npos ? 1 : 0;
    }
    int waits = 0;
  } counter;
  const Config config = tiny_config(with_tagger({"train.accumulation=2"}));
  const auto games = simulate_games(config.data.simulation);
  const auto model = new_model(config, benchmark_schema(), games).model;
  Ranks alone({}, choose_device("cuda"));
  model->network->move_to(alone.device().torch());
  Learner learner(config, *model, {.train = games}, "float16", alone);
  const c10::WarningUtils::WarningHandlerGuard counting(&counter);
  c10::cuda::warning_state().set_sync_debug_mode(c10::cuda::SyncDebugMode::L_WARN);
  for (size_t step = 0; step < 3; ++step) learner.learn(learner.prepare(learner.plan(1)[step], step).get());
  c10::cuda::warning_state().set_sync_debug_mode(c10::cuda::SyncDebugMode::L_DISABLED);
  EXPECT_EQ(counter.waits, 3);
}
#endif

}  // namespace
}  // namespace miva
