#include "models/encoders/image_encoder.h"

#include "models/formats/safetensors.h"
#include "support/support.h"

namespace miva {
namespace {

void expect_same_as_timm(const std::string& model, bool tiny) {
#ifdef MIVA_CUDA
  GTEST_SKIP() << "timm does not install beside the CUDA build of PyTorch; `make test` runs this";
#endif
  const Scratch scratch;
  run_reference("image_encoder.py", {model, scratch.path()});
  const NamedTensors expected = read_safetensors(scratch / "expected.safetensors");
  const at::Tensor& pixels = expected.at("pixels");
  const at::Tensor& theirs = expected.at("embeddings");
  const auto ours = ImageEncoder(tiny ? (scratch / "model").string() : model)
                        .embed({pixels.const_data_ptr<uint8_t>(), pixels.nbytes()}, 112);
  ASSERT_EQ(ours.size(), 2);
  ASSERT_GT(theirs.max().item<float>(), 0.1);
  for (int i = 0; i < 2; ++i) {
    const float* row = theirs.const_data_ptr<float>() + (i * theirs.size(1));
    EXPECT_THAT(ours[i], ::testing::Pointwise(::testing::FloatNear(1e-4F), std::vector(row, row + theirs.size(1))));
  }
}

TEST(ImageEncoder, BasicBlocksMatchTimm) { expect_same_as_timm("basic", true); }

TEST(ImageEncoder, BottlenecksMatchTimm) { expect_same_as_timm("bottleneck", true); }

TEST(ImageEncoder, TheHubsResNet18MatchesTimm) {
  if (!environment("MIVA_HUB")) GTEST_SKIP() << "set MIVA_HUB=1 to download and check the real encoder";
  expect_same_as_timm("timm/resnet18.a1_in1k", false);
}

}  // namespace
}  // namespace miva
