#include "support/runs.h"

#include <cmath>

#include "base/json.h"
#include "base/text.h"

namespace miva {

std::vector<fs::path> checkpoints_of(const fs::path& run) { return list_files(run / "checkpoints", ".safetensors"); }

uint64_t results_of(const fs::path& run) {
  uint64_t print = fingerprint(read_bytes(run / "weights.safetensors") + read_bytes(run / "model.json") +
                               read_bytes(run / "metrics.jsonl"));
  for (const auto& [name, tensor] : read_safetensors(checkpoints_of(run).back())) {
    if (name.find('.') != std::string::npos)
      print = fingerprint({static_cast<const char*>(tensor.const_data_ptr()), tensor.nbytes()}, print);
  }
  return print;
}

Words one_step() {
  return {"train.epochs=1", "train.batch_lines=100000", "train.clip=1e9", "train.dropout=0", "train.encoder_dropout=0"};
}

double gradient_difference(const fs::path& a, const fs::path& b) {
  const NamedTensors other = read_safetensors(checkpoints_of(b).at(0));
  double largest = 0;
  double difference = 0;
  for (const auto& [name, mean] : read_safetensors(checkpoints_of(a).at(0))) {
    if (!name.starts_with("optimizer.means.")) continue;
    largest = std::max(largest, 10 * mean.abs().max().item<double>());
    difference = std::max(difference, 10 * mean.sub(other.at(name)).abs().nan_to_num(INFINITY).max().item<double>());
  }
  EXPECT_GT(largest, 0.1) << "gradients this small would agree whatever happened";
  return difference;
}

double dev_macro_f1(const fs::path& run) {
  return read_json(run / "summary.json")["best"]["dev_tuned"]["veracity.macro_f1"];
}

}  // namespace miva
