#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace miva {

// Runs a program, with no shell, and waits for it. All that it prints goes to `log`. Whether it started and succeeded.
bool run_subprocess(std::vector<std::string> words, const fs::path& log);

}  // namespace miva
