#include "models/fusion/fusion.h"

namespace miva {
namespace {

// A gate that sees the text and a modality decides how much of that modality is added to the text.
class GatedFusion : public Fusion {
 public:
  explicit GatedFusion(const ModelSpec& spec) {
    const int width = spec.options.width;
    for (const std::string& name : spec.fused_modalities())
      gates_.push_back(add_module<Linear>("modalities." + name, 2 * width, width));
  }

  at::Tensor forward(const at::Tensor& text, const std::vector<Embedded>& modalities, const Pass& /*pass*/) override {
    at::Tensor lines = text;
    for (size_t i = 0; i < gates_.size(); ++i) {
      const at::Tensor gate = gates_[i]->forward(at::cat({text, modalities[i].values}, 1)).sigmoid();
      lines = lines + gate * modalities[i].values;
    }
    return lines;
  }

 private:
  std::vector<std::shared_ptr<Linear>> gates_;
};

const Register<Fusion, GatedFusion> kGatedFusion("gates");

}  // namespace
}  // namespace miva
