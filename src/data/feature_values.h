#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace miva {

class MappedFile;

// A line's vector of one modality. Those of a feature file stay on disk until they are read, so that a corpus may have
// more of them than there is memory. Copies share them.
class FeatureValues {
 public:
  FeatureValues() = default;
  FeatureValues(std::vector<float> values);
  FeatureValues(std::shared_ptr<const MappedFile> file, std::string_view bytes);

  size_t size() const { return bytes_.size() / sizeof(float); }
  bool empty() const { return bytes_.empty(); }
  std::vector<float> read() const;  // with NaN for "not measured", which an infinite value is too

 private:
  std::shared_ptr<const void> owner_;
  const MappedFile* file_ = nullptr;
  std::string_view bytes_;
};

}  // namespace miva
