#include <ATen/TensorOperators.h>

#include "base/json.h"
#include "base/text.h"
#include "models/encoders/packing.h"
#include "models/encoders/pretrained.h"
#include "support/support.h"

namespace miva {
namespace {

std::vector<std::string> sample_texts() {
  std::string long_text;  // beyond T5's longest distance
  for (int i = 0; i < 18; ++i) long_text += "and then you swapped the two cards, ";
  return {"I was the Seer, and I saw a Werewolf.",
          "Yeah.",
          "Don’t   vote for me... it's 3:15!",
          "Doppelgänger naïve ｆｕｌｌ",
          "unknown: 🐺🐺 and ꙮ, 狼 or {this}",
          "",
          long_text + "so"};
}

void expect_same_as_transformers(const std::string& model, bool tiny) {
  const Scratch scratch;
  const std::vector<std::string> texts = sample_texts();
  // Ours first, so that the hub's files come through our own downloader.
  if (!tiny) load_pretrained(model);
  run_reference("encoder.py", {model, scratch.write("texts.json", json_text(texts)), scratch.path()});
  const NamedTensors expected = read_safetensors(scratch / "expected.safetensors");

  const Pretrained pretrained = load_pretrained(tiny ? (scratch / "model").string() : model);
  std::vector<TokenText> tokens;
  for (const std::string& text : texts) {
    std::vector<int> ids = pretrained.tokenizer.encode(text);
    if (const auto opening = pretrained.tokenizer.opening()) ids.insert(ids.begin(), *opening);
    ids.push_back(pretrained.tokenizer.closing());
    const at::Tensor& theirs = expected.at("ids." + std::to_string(tokens.size()));
    const std::span their_ids(theirs.const_data_ptr<int64_t>(), theirs.numel());
    ASSERT_THAT(ids, ::testing::ElementsAreArray(their_ids.begin(), their_ids.end())) << text;
    tokens.push_back({ids});
  }

  Parameters parameters;
  const Encoder encoder(parameters, pretrained.shape);
  parameters.load("", pretrained.weights, model);
  // Transformers read each text alone, so this also shows that texts in one row do not see each other.
  const PackedText packed = pack(tokens).text;
  ASSERT_LT(packed.ids.size(0), texts.size());
  const at::Tensor hidden = encoder(packed, {}).flatten(0, 1);
  for (int i = 0; i < std::ssize(texts); ++i) {
    const at::Tensor ours = hidden.index_select(0, packed.texts.flatten().eq(i).nonzero().flatten());
    EXPECT_LT((ours - expected.at("hidden." + std::to_string(i))).abs().max().item<float>(), 1e-4) << texts[i];
  }
}

class TinyEncoder : public ::testing::TestWithParam<const char*> {};

TEST_P(TinyEncoder, MatchesTransformers) { expect_same_as_transformers(GetParam(), true); }

INSTANTIATE_TEST_SUITE_P(Families, TinyEncoder,
                         ::testing::Values("t5", "gated_t5", "gated_relu_t5", "gelu_t5", "bert", "xlm_r"),
                         [](const auto& test) { return std::string(test.param); });

class HubEncoder : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!environment("MIVA_HUB")) GTEST_SKIP() << "set MIVA_HUB=1 to download and check the real encoders (0.8 GB)";
  }
};

TEST_F(HubEncoder, FlanT5MatchesTransformers) { expect_same_as_transformers("google/flan-t5-small", false); }

TEST_F(HubEncoder, MultilingualMiniLmMatchesTransformers) {
  expect_same_as_transformers("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", false);
}

TEST(Pretrained, RefusesAKeyThatWouldChangeItsVectors) {
  for (const char* key : {"is_decoder", "position_embedding_type"}) {
    const Scratch scratch;
    const Json values = {{"is_decoder", true}, {"position_embedding_type", "relative_key"}};
    write_json(scratch / "config.json", {{"model_type", "bert"}, {key, values[key]}});
    EXPECT_THAT(refusal([&] { load_pretrained(scratch.path()); }), HasSubstr(std::string(key) + " is"));
  }
}

TEST(Pretrained, RefusesAnotherFamily) {
  const Scratch scratch;
  scratch.write("config.json", R"({"model_type": "gpt2"})");
  EXPECT_THAT(refusal([&] { load_pretrained(scratch.path()); }),
              HasSubstr("model_type is \"gpt2\"; choose a T5 or XLM-R"));
}

}  // namespace
}  // namespace miva
