#include <fmt/ranges.h>

#include <atomic>

#include "base/json.h"
#include "base/random.h"
#include "base/text.h"
#include "game/one_night/simulator.h"
#include "models/encoders/pretrained.h"
#include "models/inputs/packing.h"
#include "models/network.h"
#include "models/tokenizers/hub_tokenizer.h"
#include "support/exports.h"
#include "support/process.h"
#include "support/server.h"

namespace miva {
namespace {

std::vector<std::string> sample_texts() {
  // Beyond T5's longest distance and ModernBERT's window. It is prose, since on one phrase said many times ModernBERT's
  // own two kinds of attention in transformers differ by 0.007.
  const std::string licence = read_text(source_file("LICENSE"));
  std::vector<std::string_view> words = split(licence, " \n");
  std::erase(words, "");
  const std::string long_text = fmt::format("{}", fmt::join(words.begin() + 200, words.begin() + 330, " "));
  return {"I was the Seer, and I saw a Werewolf.",
          "Yeah.",
          "Don’t   vote for me... it's 3:15!",
          "Doppelgänger naïve ｆｕｌｌ",
          "unknown: 🐺🐺 and ꙮ, 狼 or {this}",
          "",
          long_text};
}

// For their ids alone.
std::vector<std::string> mixed_texts() {
  const std::vector<std::string> parts = {" ",      " ",          " ",         "  ",
                                          "\t",     "\n",         "\u00a0",    "\u3000",
                                          "the",    "Seer",       "WEREWOLF",  "license",
                                          "'s",     "'ll",        "n't",       "’",
                                          ".",      ",",          "?!",        "—",
                                          "$",      "(",          "12",        "3.5",
                                          "½",      "Zoë",        "Zoe\u0308", "İ",
                                          "ß",      "ΟΔΟΣ",       "Łukasz",    "ﬁ",
                                          "привет", "我是预言家", "，",        "狼人です",
                                          "한국어", "ไทย",        "नमस्ते",      "مرحبا",
                                          "🐺",     "👍🏽",       "❤️",         "👨‍👩‍👧",
                                          "🇫🇷",     "\u200b",     "\u00ad"};
  Random random{1};
  std::vector<std::string> texts(2000);
  for (std::string& text : texts) {
    for (size_t count = 1 + random.below(8); count > 0; --count) text += random.pick(parts);
  }
  texts.emplace_back(150, 'x');
  return texts;
}

std::vector<int> framed_ids(const Tokenizer& tokenizer, const std::string& text) {
  std::vector<int> ids = tokenizer.encode(text);
  if (const auto opening = tokenizer.opening()) ids.insert(ids.begin(), *opening);
  ids.push_back(tokenizer.closing());
  return ids;
}

// `model` is a hub name, or one of the tiny ones of encoder.py. That saves it again as transformers does today.
void expect_same_as_transformers(const std::string& model, bool tiny) {
  const Scratch scratch;
  const std::vector<std::string> texts = sample_texts();
  Json all = {{"hidden", texts}, {"ids", mixed_texts() + texts}};
  // Ours first, so that the hub's files come through our own downloader.
  if (!tiny) load_pretrained(model);
  const Json their_ids =
      Json::parse(run_reference("encoder.py", {model, scratch.write("texts.json", json_text(all)), scratch.path()}));
  const NamedTensors expected = read_safetensors(scratch / "expected.safetensors");
  const Pretrained pretrained = load_pretrained(tiny ? (scratch / "model").string() : model);
  const auto saved_today = load_hub_tokenizer(scratch / "saved", /*is_t5=*/false);
  ASSERT_EQ(saved_today->kind(), TokenizerKind::kJson);
  for (const auto& tokenizer : {pretrained.tokenizer, saved_today}) {
    for (size_t i = 0; i < all["ids"].size(); ++i) {
      ASSERT_EQ(framed_ids(*tokenizer, all["ids"][i]), their_ids[i].get<std::vector<int>>())
          << all["ids"][i].dump(-1, ' ', /*ensure_ascii=*/true) << " by " << tokenizer_file(tokenizer->kind());
    }
  }

  const auto encoder = make_encoder(pretrained.shape);
  load_weights(*encoder, kEncoder, pretrained.weights, model);
  std::vector<TokenText> tokens;
  tokens.reserve(texts.size());
  for (const std::string& text : texts) tokens.push_back({framed_ids(*pretrained.tokenizer, text)});
  // Transformers read each text alone, so this also shows that texts in one row do not see each other.
  const PackedText packed = pack(tokens);
  ASSERT_LT(packed.ids.size(0), texts.size());
  const c10::NoGradGuard no_gradients;
  for (const bool portable : {false, true}) {
    const at::Tensor hidden = encoder->forward(packed, {.kernels = portable ? kPortable : Kernels()}).flatten(0, 1);
    for (int i = 0; i < std::ssize(texts); ++i) {
      const at::Tensor ours = hidden.index_select(0, packed.texts.flatten().eq(i).nonzero().flatten());
      EXPECT_LT((ours - expected.at("hidden." + std::to_string(i))).abs().max().item<float>(), 1e-4)
          << texts[i] << portable;
    }
  }
}

class TinyEncoder : public ::testing::TestWithParam<const char*> {};

TEST_P(TinyEncoder, MatchesTransformers) { expect_same_as_transformers(GetParam(), true); }

INSTANTIATE_TEST_SUITE_P(Families, TinyEncoder,
                         ::testing::Values("t5", "gated_t5", "gated_relu_t5", "gelu_t5", "bert", "cased_bert",
                                           "roberta", "xlm_r", "modern_bert", "biased_modern_bert"),
                         [](const auto& test) { return std::string(test.param); });

class HubEncoder : public ::testing::TestWithParam<const char*> {};

TEST_P(HubEncoder, MatchesTransformers) {
  if (!environment("MIVA_HUB")) GTEST_SKIP() << "set MIVA_HUB=1 to download and check the real encoders (2.4 GB)";
  expect_same_as_transformers(GetParam(), false);
}

INSTANTIATE_TEST_SUITE_P(Models, HubEncoder,
                         ::testing::Values("google/flan-t5-small", "google-bert/bert-base-uncased",
                                           "FacebookAI/roberta-base", "answerdotai/ModernBERT-base",
                                           "sentence-transformers/all-MiniLM-L6-v2",
                                           "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
                         [](const auto& test) { return snake_case(fs::path(test.param).filename().string()); });

TEST(Pretrained, RefusesAKeyThatWouldChangeItsVectors) {
  const Json sizes = {{"hidden_size", 8}, {"num_attention_heads", 2}, {"num_hidden_layers", 2}};
  for (const auto& [type, key, value] : {std::tuple{"bert", "is_decoder", "true"},
                                         {"roberta", "position_embedding_type", R"("relative_key")"},
                                         {"bert", "hidden_act", R"("swish")"},
                                         {"bert", "auto_map", R"({"AutoModel": "own.Model"})"},
                                         {"t5", "quantization_config", "{}"},
                                         {"modernbert", "layer_types", R"(["full_attention"])"},
                                         {"modernbert", "rope_scaling", R"({"rope_type": "yarn"})"}}) {
    const Scratch scratch;
    Json config = sizes;
    config.update({{"model_type", type}, {key, Json::parse(value)}});
    write_json(scratch / "config.json", config);
    EXPECT_THAT(refusal([&] { load_pretrained(scratch.path()); }), AllOf(HasSubstr("config.json: "), HasSubstr(key)));
  }
}

TEST(Pretrained, RefusesAnotherFamilyByNameBeforeItsWeightsAreDownloaded) {
  const Scratch scratch;
  std::vector<std::string> files;
  const Server hub([&](const Asked& asked) {
    files.push_back(fs::path(asked.path).filename());
    return Reply{.body = R"({"model_type": "gpt2"})"};
  });
  const Setting endpoint("HF_ENDPOINT", hub.url());
  const Setting cache("HF_HUB_CACHE", scratch.path());
  EXPECT_THAT(
      refusal([&] { load_pretrained("some/decoder"); }),
      HasSubstr(
          R"(some/decoder is not supported: its model_type is "gpt2"; set encoder.name to a model of the type bert, roberta)"));
  EXPECT_THAT(files, ElementsAre("config.json"));
}

TEST(Pretrained, AShardedModelFromTheHubTrainsExportsAndThenNeedsNoNetwork) {
  const Scratch scratch;
  run_reference("encoder.py",
                {"modern_bert", scratch.write("texts.json", R"({"hidden": ["a"], "ids": []})"), scratch.path()});
  ASSERT_TRUE(fs::exists(scratch / "model/model.safetensors.index.json"));
  std::atomic<int> requests = 0;
  const Server hub([&](const Asked& asked) {
    ++requests;
    const fs::path file = scratch / "model" / fs::path(asked.path).filename();
    return fs::exists(file) ? Reply{.body = read_bytes(file)} : Reply{.status = 404};
  });
  const Setting endpoint("HF_ENDPOINT", hub.url());
  const Setting cache("HF_HUB_CACHE", scratch / "cache");
  must_run(tiny_training(scratch / "run", {"train.epochs=1"}));
  load_pretrained("some/encoder");
  requests = 0;
  must_run(tiny_training(scratch / "run", {"encoder.name=some/encoder", "train.epochs=1"}) + Words{"--overwrite"});
  EXPECT_EQ(requests, 0);
  EXPECT_TRUE(fs::exists(scratch / "run/tokenizer.json") && !fs::exists(scratch / "run/tokenizer.model"));
  expect_python_agrees(scratch / "run", simulate_games({.games = 2, .seed = 7}));
}

}  // namespace
}  // namespace miva
