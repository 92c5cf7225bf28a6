#include "data/feature_values.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/files.h"

namespace miva {
namespace {

// Each thread keeps the pages of one file. Giving them back after every line would take longer than reading it.
void release_all_but(const std::shared_ptr<const MappedFile>& file) {
  thread_local std::weak_ptr<const MappedFile> kept;
  const auto earlier = std::exchange(kept, file).lock();
  if (earlier && earlier != file) earlier->release();
}

}  // namespace

FeatureValues::FeatureValues(std::vector<float> values) {
  if (values.empty()) return;
  const auto kept = std::make_shared<const std::vector<float>>(std::move(values));
  owner_ = kept;
  bytes_ = {reinterpret_cast<const char*>(kept->data()), kept->size() * sizeof(float)};
}

FeatureValues::FeatureValues(std::shared_ptr<const MappedFile> file, std::string_view bytes)
    : file_(file.get()), bytes_(bytes) {
  owner_ = std::move(file);
}

std::vector<float> FeatureValues::read() const {
  if (empty()) return {};
  std::vector<float> values(size());
  bytes_.copy(reinterpret_cast<char*>(values.data()), bytes_.size());
  if (file_ != nullptr) release_all_but({owner_, file_});
  std::ranges::replace_if(values, [](float value) { return std::isinf(value); }, NAN);
  return values;
}

}  // namespace miva
