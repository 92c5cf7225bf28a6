#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miva {

// Numbers for the model. Every line has the same ones in the same order, and a model stores their names.
class FeatureList {
 public:
  explicit FeatureList(bool keeps_names = false) : keeps_names_(keeps_names) {}

  // `of` is a role or a team, as in "claims:Seer".
  void add(std::string_view name, std::string_view of, double value) {
    values_.push_back(static_cast<float>(value));
    if (keeps_names_) names_.push_back(std::string(name).append(of.empty() ? "" : ":").append(of));
  }
  void add(std::string_view name, double value) { add(name, "", value); }
  void flag(std::string_view name, bool value) { add(name, value ? 1 : 0); }

  const std::vector<float>& values() const { return values_; }
  const std::vector<std::string>& names() const { return names_; }

 private:
  bool keeps_names_;
  std::vector<float> values_;
  std::vector<std::string> names_;
};

}  // namespace miva
