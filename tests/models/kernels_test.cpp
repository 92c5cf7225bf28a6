#include <ATen/Context.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/logspace.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/zeros.h>

#include "base/random.h"
#include "models/encoders/text_encoder.h"
#include "models/inputs/packing.h"
#include "models/kernels/fused.h"
#include "models/kernels/int8_weight.h"
#include "support/support.h"

namespace miva {
namespace {

// Of the output and every gradient, relative to the largest value of each.
double fused_against_plain(const EncoderShape& shape, at::ScalarType precision) {
  const auto encoder = make_encoder(shape);
  initialize_weights(*encoder, "", 1);
  Random random{1};
  std::vector<TokenText> texts;
  for (const size_t length : {1, 2, 15, 16, 17, 40, 3, 70}) {
    std::vector<int>& ids = texts.emplace_back().ids;
    while (ids.size() < length) ids.push_back(static_cast<int>(random.below(30)) - 3);
  }
  const PackedText packed = pack(texts);
  at::manual_seed(1);
  const at::Tensor direction = at::randn({packed.shares.size(0), packed.shares.size(1), shape.width});
  const auto results = [&](const Pass& pass) {
    const at::Tensor out = encoder->forward(packed, pass).mul(packed.shares.ne(0).unsqueeze(-1));
    out.mul(direction).sum().backward();
    std::vector<at::Tensor> all = {out};
    for (const at::Tensor& parameter : encoder->parameters())
      all.push_back(std::exchange(parameter.mutable_grad(), {}));
    return all;
  };
  const auto plain = results({.kernels = kPortable});
  const auto fused = results({.precision = precision});
  double worst = 0;
  for (size_t i = 0; i < plain.size(); ++i) {
    worst = std::max(worst, fused[i].sub(plain[i]).abs().max().div(plain[i].abs().max()).nan_to_num(1).item<double>());
  }
  return worst;
}

TEST(Kernels, GiveLibTorchsOutputsAndGradients) {
  const EncoderShape t5{.vocabulary = 30,
                        .width = 40,
                        .layers = 2,
                        .heads = 3,
                        .head_width = 20,
                        .inner_width = 50,
                        .longest_distance = 20};
  EncoderShape bert = t5;
  bert.family = "bert";
  bert.activation = "gelu";
  bert.gated = false;
  bert.positions = 80;
  EncoderShape modern = t5;
  modern.family = "modernbert";
  modern.longest_distance = 5;
  modern.options = Json::parse(R"({"local_layers": [false, true], "global_theta": 1000, "local_theta": 10,
                                   "norm_bias": false, "attention_bias": false, "feed_bias": false})");
  for (const EncoderShape& shape : {t5, bert, modern}) {
    EXPECT_LT(fused_against_plain(shape, at::kFloat), 2e-5) << shape.family;
    EXPECT_LT(fused_against_plain(shape, at::kBFloat16), 4e-2) << shape.family;
  }
}

TEST(Kernels, DropTheSameValuesOnTheWayBackAndOthersNextTime) {
  at::manual_seed(1);
  const at::Tensor y = at::ones({300, 70}).set_requires_grad(true);
  const at::Tensor sum = ops::dropout(y, 0.25, {});
  sum.sum().backward();
  EXPECT_TRUE(sum.equal(y.grad()));
  EXPECT_NEAR(sum.eq(0).to(at::kFloat).mean().item<double>(), 0.25, 0.01);
  EXPECT_NEAR(sum.mean().item<double>(), 1, 0.02);
  const at::Tensor again = ops::dropout(y, 0.25, {});
  EXPECT_NEAR(sum.eq(0).logical_and(again.eq(0)).to(at::kFloat).mean().item<double>(), 0.25 * 0.25, 0.01);
}

TEST(Kernels, PassOnAValueThatIsNotANumber) {
  const at::Tensor x = at::ones({1, 2, 48});
  x[0][0][0] = NAN;
  EXPECT_TRUE(fused::rms_norm(x, at::ones({48}), 1e-6, at::kBFloat16).isnan().any().item<bool>());
  EXPECT_TRUE(fused::gated_gelu(x).isnan().any().item<bool>());
  EXPECT_TRUE(fused::attend_within_texts(x, at::zeros({1, 2}, at::kLong), {}, 1, 1).isnan().any().item<bool>());
}

// Rounding each factor to one part in 254 of its row's largest value leaves about 1% of a sum of random products.
TEST(Int8Weight, IsNearTheFloatProductForTokensOfAnySize) {
  at::manual_seed(1);
  const at::Tensor weight = at::randn({70, 100}) * at::logspace(-2, 2, 70).unsqueeze(1);
  const at::Tensor x = (at::randn({45, 100}) * at::logspace(-4, 4, 45).unsqueeze(1)).view({3, 15, 100});
  const at::Tensor bias = at::randn({70});
  const Int8Weight bytes(weight, {});
  const Int8Weight biased(weight, bias);
  const at::Tensor usual_size = at::linear(x.square(), weight.square()).sqrt();
  const at::Tensor product = bytes.multiply(x);
  EXPECT_LT(((product - at::linear(x, weight)) / usual_size).square().mean().sqrt().item<double>(), 0.02);
  EXPECT_TRUE(biased.multiply(x).allclose(product + bias, 1e-5, 1e-5));
  EXPECT_TRUE(bytes.multiply(x[1].slice(0, 4, 5)).allclose(product[1].slice(0, 4, 5)));
  EXPECT_TRUE(biased.multiply(x * 0).eq(bias).all().item<bool>());
  // An outlier that meets a weight of 0 adds nothing, and must not blur the rest.
  weight.select(1, 7).zero_();
  x.select(2, 7).mul_(1000);
  EXPECT_LT(
      ((Int8Weight(weight, {}).multiply(x) - at::linear(x, weight)) / usual_size).square().mean().sqrt().item<double>(),
      0.02);
  x[0][0][5] = NAN;
  EXPECT_TRUE(bytes.multiply(x)[0][0].isnan().all().item<bool>());
}

}  // namespace
}  // namespace miva
