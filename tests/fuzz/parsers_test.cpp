#include "fuzz/parsers.h"

#include "base/random.h"
#include "base/text.h"
#include "support/support.h"

namespace miva {
namespace {

TEST(Parsers, ReadOrRefuseWhateverIsDoneToAGoodFile) {
  const std::vector<std::string> pieces = {"\"",
                                           ",",
                                           ";",
                                           "\n",
                                           "\r",
                                           ":",
                                           "(",
                                           ")",
                                           "[",
                                           "{",
                                           "}",
                                           "-",
                                           "=",
                                           "'",
                                           "9999999999",
                                           "1e308",
                                           "\xff",
                                           "\xef\xbb\xbf",
                                           std::string(1, '\0')};
  for (const std::string& good : well_formed_inputs()) {
    ASSERT_TRUE(feed_parser(good)) << good;
    int refused = 0;
    for (uint64_t seed = 0; seed < 1000; ++seed) {
      Random random{seed};
      std::string bytes = good;
      for (size_t edits = 1 + random.below(3); edits > 0; --edits) {
        bytes.replace(1 + random.below(bytes.size()), random.below(3), random.chance(0.7) ? random.pick(pieces) : "");
      }
      ASSERT_NO_THROW(refused += feed_parser(bytes) ? 0 : 1) << quote(bytes);
    }
    EXPECT_GT(refused, 0) << good;
  }
}

}  // namespace
}  // namespace miva
