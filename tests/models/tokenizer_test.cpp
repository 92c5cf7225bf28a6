#include "models/tokenizers/tokenizer.h"

#include "base/json.h"
#include "models/inputs/line_tokens.h"
#include "support/support.h"

namespace miva {
namespace {

TEST(Tokenizer, TheTextAfterANameHasTheTokensThatItHasAfterAnyWord) {
  const auto tokenizer =
      read_tokenizer(TokenizerKind::kSentencePiece, read_bytes(stored_run() / "tokenizer.model"), "it");
  const auto after_name = [&](const std::string& rest, TextVersion version) {
    const std::vector<int> ids = tokenize_line({.segments = {{.seat = 1}, {.text = rest}}}, *tokenizer, version).ids;
    return std::vector(ids.begin() + 1, ids.end());
  };
  for (const std::string rest : {", what did you see?", "'s card", " is lying", "?", "."}) {
    std::vector<int> whole = tokenizer->encode("Seer" + rest);
    whole.erase(whole.begin(), whole.begin() + std::ssize(tokenizer->encode("Seer")));
    EXPECT_EQ(after_name(rest, TextVersion::kUnicode), whole) << rest;
    EXPECT_EQ(after_name(rest, TextVersion::kAscii), tokenizer->encode(rest)) << rest;
  }
  EXPECT_NE(after_name(", what", TextVersion::kUnicode), after_name(", what", TextVersion::kAscii));
}

Json small_bpe() {
  return Json::parse(R"({"added_tokens": [], "normalizer": null,
    "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
    "post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 1]},
    "model": {"type": "BPE", "vocab": {"<s>": 0, "</s>": 1, "a": 2, "Ġ": 3, "Ġa": 4}, "merges": ["Ġ a"]}})");
}

TEST(Tokenizer, TheSpaceBeforeANameIsNoToken) {
  const auto tokenizer = read_tokenizer(TokenizerKind::kJson, small_bpe().dump(), "it");
  const SeatedLine line{.segments = {{.text = "a "}, {.seat = 1}, {.text = " a "}, {.seat = 2}}};
  EXPECT_THAT(tokenize_line(line, *tokenizer, TextVersion::kUnicode).ids,
              ElementsAre(2, seat_token(1), 4, seat_token(2)));
}

TEST(Tokenizer, RefusesAStepThatItCannotFollowAndADamagedFile) {
  const auto outcome = [](const char* patch) {
    Json json = small_bpe();
    json.merge_patch(Json::parse(patch));
    return refusal([&] { read_tokenizer(TokenizerKind::kJson, json.dump(), "tokenizer.json"); });
  };
  EXPECT_THAT(outcome(R"({"normalizer": {"type": "Nmt"}})"), HasSubstr(R"(tokenizer.json uses the normalizer "Nmt")"));
  EXPECT_THAT(outcome(R"({"pre_tokenizer": {"type": "Digits"}})"), HasSubstr("Digits"));
  EXPECT_THAT(outcome(R"({"model": {"byte_fallback": true}})"), HasSubstr("byte_fallback"));
  EXPECT_THAT(outcome(R"({"model": {"merges": ["a b"]}})"), HasSubstr("is not a whole tokenizer.json"));
}

}  // namespace
}  // namespace miva
