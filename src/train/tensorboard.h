#pragma once

#include <fstream>
#include <map>
#include <string>

#include "base/files.h"

namespace miva {

// A new event file in `folder`. TensorBoard drops what earlier files say of `first_step` and later ones.
class TensorBoard {
 public:
  TensorBoard(const fs::path& folder, size_t first_step);

  void write(size_t step, const std::map<std::string, double>& scalars);

 private:
  void write_event(size_t step, const std::string& content);

  fs::path path_;
  std::ofstream file_;
};

}  // namespace miva
