#include "models/encoders/image_encoder.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/_convolution.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/tensor.h>

#include <optional>

#include "base/json.h"
#include "base/text.h"
#include "hub/hub.h"
#include "models/formats/safetensors.h"

namespace miva {
namespace resnet {

// A convolution with its batch normalisation folded in.
struct Convolution {
  at::Tensor weight;
  at::Tensor bias;
  int64_t stride = 1;

  // Unlike conv2d, this does not go by the process's settings. Without TF32, a GPU's features agree with a CPU's.
  at::Tensor operator()(const at::Tensor& x) const {
    const int64_t padding = weight.size(2) / 2;
    return at::_convolution(x, weight, bias, {stride, stride}, {padding, padding}, /*dilation=*/{1, 1},
                            /*transposed=*/false, /*output_padding=*/{0, 0}, /*groups=*/1, /*benchmark=*/false,
                            /*deterministic=*/true, /*cudnn_enabled=*/true, /*allow_tf32=*/false);
  }
};

struct Block {
  std::vector<Convolution> path;  // two in ResNet-18 and -34, three in deeper ones
  std::optional<Convolution> shortcut;
};

}  // namespace resnet

namespace {

using resnet::Block;
using resnet::Convolution;

class Reader {
 public:
  Reader(const fs::path& file, at::Device device)
      : tensors_(read_safetensors(file)), place_(file.string()), device_(device) {}

  bool has(const std::string& layer) const { return tensors_.contains(layer + ".weight"); }

  Convolution convolution(const std::string& layer, const std::string& norm, int64_t stride) const {
    const at::Tensor scale = tensor(norm + ".weight") / (tensor(norm + ".running_var") + 1e-5).sqrt();
    return {(tensor(layer + ".weight") * scale.view({-1, 1, 1, 1})).contiguous(at::MemoryFormat::ChannelsLast),
            tensor(norm + ".bias") - tensor(norm + ".running_mean") * scale, stride};
  }

  Block block(const std::string& name, int64_t stride) const {
    const int depth = has(name + ".conv3") ? 3 : 2;
    Block block;
    for (int i = 1; i <= depth; ++i) {
      block.path.push_back(
          convolution(fmt::format("{}.conv{}", name, i), fmt::format("{}.bn{}", name, i), i == depth - 1 ? stride : 1));
    }
    if (has(name + ".downsample.0"))
      block.shortcut = convolution(name + ".downsample.0", name + ".downsample.1", stride);
    return block;
  }

 private:
  at::Tensor tensor(const std::string& name) const {
    if (!tensors_.contains(name)) refuse("{} has no tensor {}; choose a plain timm ResNet", place_, name);
    return tensors_.at(name).to(device_, at::kFloat);
  }

  NamedTensors tensors_;
  std::string place_;
  at::Device device_;
};

at::Tensor channel_values(const Json& config, const std::string& key, const std::string& place) {
  const auto values = member_as<std::vector<float>>(member(config, "pretrained_cfg", place), key, place);
  if (values.size() != 3) refuse("{}: \"{}\" must have three values", place, key);
  return at::tensor(values) * 255;
}

}  // namespace

struct ImageEncoder::Weights {
  at::Tensor mean;
  at::Tensor deviation;
  Convolution stem;
  std::vector<Block> blocks;
};

ImageEncoder::ImageEncoder(const std::string& model, Device device) {
  const std::string place = model_file(model, "config.json");
  const Json config = read_json(place);
  const auto architecture = member_or<std::string>(config, "architecture", "", place);
  if (!architecture.starts_with("resnet") || !parse_number(architecture.substr(6))) {
    refuse("{}: the architecture is {}; set video.encoder to a plain timm ResNet, such as timm/resnet18.a1_in1k", place,
           quote(architecture));
  }
  file_ = model_file(model, "model.safetensors");
  const Reader reader(file_, device.torch());
  Weights weights{channel_values(config, "mean", place).to(device.torch()),
                  channel_values(config, "std", place).to(device.torch()), reader.convolution("conv1", "bn1", 2)};
  for (int stage = 1; stage <= 4; ++stage) {
    for (int i = 0; i == 0 || reader.has(fmt::format("layer{}.{}.conv1", stage, i)); ++i) {
      weights.blocks.push_back(reader.block(fmt::format("layer{}.{}", stage, i), stage > 1 && i == 0 ? 2 : 1));
    }
  }
  weights_ = std::make_shared<Weights>(std::move(weights));
  const std::string scaling = config["pretrained_cfg"]["mean"].dump() + config["pretrained_cfg"]["std"].dump();
  if (scaling != "[0.485,0.456,0.406][0.229,0.224,0.225]") unusual_scaling_ = scaling;
}

std::vector<std::vector<float>> ImageEncoder::embed(std::span<const unsigned char> pixels, int side) const {
  const int64_t count = std::ssize(pixels) / (3L * side * side);
  const at::Tensor bytes = at::from_blob(const_cast<unsigned char*>(pixels.data()), {count, side, side, 3}, at::kByte);
  at::Tensor x =
      ((bytes.to(weights_->mean.device()).to(at::kFloat) - weights_->mean) / weights_->deviation).permute({0, 3, 1, 2});
  x = at::max_pool2d(weights_->stem(x).relu_(), /*kernel_size=*/3, /*stride=*/2, /*padding=*/1);
  for (const Block& block : weights_->blocks) {
    at::Tensor y = block.path.front()(x);
    for (const Convolution& convolution : std::span(block.path).subspan(1)) y = convolution(y.relu_());
    if (const auto& shortcut = block.shortcut) x = (*shortcut)(x);
    x = y.add_(x).relu_();
  }
  const at::Tensor pooled = x.mean({2, 3}).cpu().contiguous();
  std::vector<std::vector<float>> embeddings;
  for (int64_t i = 0; i < count; ++i) {
    const float* start = pooled.const_data_ptr<float>() + (i * pooled.size(1));
    embeddings.emplace_back(start, start + pooled.size(1));
  }
  return embeddings;
}

}  // namespace miva
