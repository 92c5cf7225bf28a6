#include "models/kernels/packed_weight.h"

#include "models/kernels/onednn.h"

namespace miva {
namespace {

at::Tensor lay_out(const at::Tensor& weight) {
  constexpr int64_t kUsualRows = 512;
  return call_onednn("mkldnn::_reorder_linear_weight", {weight, kUsualRows}).value_or(weight);
}

}  // namespace

at::Tensor PackedWeight::packed(const at::Tensor& weight) {
  // One that is learning changes unseen, so no copy is kept. It still needs the layout, on which a product's last bits
  // depend, or a resumed run would end otherwise.
  if (weight.requires_grad()) return lay_out(weight);
  const std::scoped_lock lock(mutex_);
  if (const std::pair source{weight.const_data_ptr(), weight._version()}; source != source_ && !is_only_copy_) {
    packed_ = lay_out(weight);
    source_ = source;
  }
  return packed_;
}

void PackedWeight::take_over(const at::Tensor& weight) {
  is_only_copy_ = packed(weight).is_mkldnn();
  if (is_only_copy_) weight.set_data(weight.new_empty({0}));
}

std::optional<at::Tensor> PackedWeight::multiply(const at::Tensor& x, const at::Tensor& weight,
                                                 const at::Tensor& bias) {
  return call_onednn("mkldnn::_linear_pointwise", {x, packed(weight), bias.defined() ? bias : c10::IValue(), "none",
                                                   c10::List<std::optional<at::Scalar>>(), c10::IValue()});
}

}  // namespace miva
