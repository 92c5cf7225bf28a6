#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "models/device.h"

namespace miva {

// A pretrained ResNet in timm's layout, without its classifier. It may be used from several threads at once.
class ImageEncoder {
 public:
  explicit ImageEncoder(const std::string& model, Device device = {});  // a hub name or a folder

  // `pixels` is [images, side, side, 3], RGB. Gives each image's pooled features.
  std::vector<std::vector<float>> embed(std::span<const unsigned char> pixels, int side) const;

  const fs::path& file() const { return file_; }

  // How its config scales the pixels, or an empty text if that is as for ImageNet.
  const std::string& unusual_scaling() const { return unusual_scaling_; }

 private:
  std::string unusual_scaling_;
  struct Weights;

  fs::path file_;
  std::shared_ptr<const Weights> weights_;
};

}  // namespace miva
