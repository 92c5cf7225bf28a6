#include <cmath>

#include "models/fusion/fusion.h"

namespace miva {
namespace {

// Cross-modal attention: a line's text asks, and attends to itself and to the modalities that the line has.
class AttentionFusion : public Fusion {
 public:
  explicit AttentionFusion(const ModelSpec& spec)
      : heads_(spec.options.heads),
        head_width_(spec.options.width / spec.options.heads),
        query_(add_module<Linear>("query", spec.options.width, spec.options.width)),
        text_(add_module<Linear>("text", spec.options.width, 2 * spec.options.width)),
        attended_(add_module<Linear>("attended", spec.options.width, spec.options.width)) {
    for (const std::string& name : spec.fused_modalities())
      keys_values_.push_back(add_module<Linear>("modalities." + name, spec.options.width, 2 * spec.options.width));
  }

  at::Tensor forward(const at::Tensor& text, const std::vector<Embedded>& modalities, const Pass& pass) override {
    std::vector<at::Tensor> sources = {text_->forward(text)};
    std::vector<at::Tensor> absent = {zeros_as(text.select(1, 0)).to(at::kBool)};
    for (size_t i = 0; i < modalities.size(); ++i) {
      sources.push_back(keys_values_[i]->forward(modalities[i].values));
      absent.push_back(modalities[i].present.logical_not());
    }
    const auto keys_values = at::stack(sources, 1).unflatten(2, {2 * heads_, head_width_}).chunk(2, 2);
    const at::Tensor& keys = keys_values[0];  // [lines, sources, heads, head_width]
    const at::Tensor& values = keys_values[1];
    const at::Tensor queries = query_->forward(text).unflatten(1, {1, heads_, head_width_});

    const at::Tensor scores = (queries * keys).sum(3) / std::sqrt(head_width_);  // [lines, sources, heads]
    const at::Tensor shares = scores.masked_fill(at::stack(absent, 1).unsqueeze(2), -INFINITY).softmax(1);
    const at::Tensor mixed = (shares.unsqueeze(3) * values).sum(1).flatten(1);
    return text + ops::dropout(attended_->forward(mixed), pass.dropout, pass);
  }

 private:
  int64_t heads_;
  int64_t head_width_;
  std::shared_ptr<Linear> query_;
  std::shared_ptr<Linear> text_;
  std::shared_ptr<Linear> attended_;
  std::vector<std::shared_ptr<Linear>> keys_values_;
};

const Register<Fusion, AttentionFusion> kAttentionFusion("attention", {"heads"});

}  // namespace
}  // namespace miva
