#include "models/fusion/fusion.h"

namespace miva {
namespace {

// A network of one hidden layer on the text and all modalities side by side. Its first matrix is kept as one block of
// columns for each, which computes the same.
class ConcatenationFusion : public Fusion {
 public:
  struct Options {
    int hidden_width = 384;

    void describe(Fields& fields) { fields.integer("hidden_width", hidden_width, 1, 16384); }
  };

  ConcatenationFusion(const ModelSpec& spec, const Options& options)
      : text_(add_module<Linear>("text", spec.options.width, options.hidden_width)),
        out_(add_module<Linear>("out", options.hidden_width, spec.options.width)) {
    for (const std::string& name : spec.fused_modalities()) {
      blocks_.push_back(
          add_module<Linear>("modalities." + name, spec.options.width, options.hidden_width, /*bias=*/false));
    }
  }

  at::Tensor forward(const at::Tensor& text, const std::vector<Embedded>& modalities, const Pass& pass) override {
    at::Tensor hidden = text_->forward(text);
    for (size_t i = 0; i < blocks_.size(); ++i) hidden = hidden + blocks_[i]->forward(modalities[i].values);
    return out_->forward(ops::dropout(at::gelu(hidden), pass.dropout, pass));
  }

 private:
  std::shared_ptr<Linear> text_;
  std::shared_ptr<Linear> out_;
  std::vector<std::shared_ptr<Linear>> blocks_;
};

const Register<Fusion, ConcatenationFusion> kConcatenationFusion("concatenation");

}  // namespace
}  // namespace miva
