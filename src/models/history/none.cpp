#include "models/history/history.h"

namespace miva {
namespace {

// Each line is judged by itself, and by whatever its modalities carry over from earlier lines.
class NoHistory : public History {
 public:
  explicit NoHistory(const ModelSpec& /*spec*/) : empty_(add_constant("empty", at::zeros({0}))) {}

  at::Tensor empty_memory() const override { return empty_; }

  at::Tensor forward(const at::Tensor& lines, const HistoryInputs& /*inputs*/, at::Tensor& /*memory*/,
                     const Pass& /*pass*/) override {
    return lines;
  }

 private:
  at::Tensor empty_;
};

const Register<History, NoHistory> kNoHistoryModule(kNoHistory);

}  // namespace
}  // namespace miva
