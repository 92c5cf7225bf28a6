#include "support/process.h"

namespace miva {
namespace {

TEST(Installation, TrainsAndPredictsElsewhereAndBuildsTheExample) {
  const Scratch scratch;
  const fs::path prefix = scratch / "prefix";
  must_run({MIVA_CMAKE, "--install", MIVA_BUILD, "--prefix", prefix});
  EXPECT_TRUE(fs::exists(prefix / "share/miva/data/veracity/labels.jsonl"));
  const Words miva = {"env", "-C", scratch.path(), prefix / "bin/miva"};
  must_run(miva + Words{"simulate", "--games", "8", "--out", "games"});
  must_run(miva + Words{"train", "configs/demo.json", "--data", "games", "--set", "train.epochs=1", "--out", "run"});
  must_run(miva + Words{"predict", "run", "games", "--out", "p.csv"});
  must_run({MIVA_CMAKE, "-S", prefix / "share/miva/examples", "-B", scratch / "example",
            "-DCMAKE_PREFIX_PATH=" + prefix.string(), std::string("-DCMAKE_CXX_COMPILER=") + MIVA_COMPILER});
  must_run({MIVA_CMAKE, "--build", scratch / "example"});
  EXPECT_THAT(must_run({scratch / "example/two_tables", scratch / "run"}).out, HasSubstr("Ana: A Villager.  ->  "));
}

}  // namespace
}  // namespace miva
