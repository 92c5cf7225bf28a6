#include "models/listener.h"
#include "support/support.h"

namespace miva {
namespace {

TEST(Tokenizer, TheTextAfterANameHasTheTokensThatItHasAfterAnyWord) {
  const Tokenizer tokenizer(read_bytes(stored_run() / "tokenizer.model"), IdLayout::kPlain, "it");
  const auto heard = [&](const std::string& rest, TextVersion version) {
    Schema schema = werewolf_schema();
    schema.text_version = version;
    const std::vector<int> tokens =
        Listener({{"Ingrid"}}, schema, tokenizer, std::nullopt).hear({"Bo", "Ingrid" + rest}).tokens;
    return std::vector(tokens.begin() + 1, tokens.end());
  };
  for (const std::string rest : {", what did you see?", "'s card", " is lying", "?", "."}) {
    std::vector<int> whole = tokenizer.encode("Seer" + rest);
    whole.erase(whole.begin(), whole.begin() + std::ssize(tokenizer.encode("Seer")));
    EXPECT_EQ(heard(rest, TextVersion::kUnicode), whole) << rest;
    EXPECT_EQ(heard(rest, TextVersion::kAscii), tokenizer.encode(rest)) << rest;
  }
  EXPECT_NE(heard(", what", TextVersion::kUnicode), heard(", what", TextVersion::kAscii));
}

}  // namespace
}  // namespace miva
