#pragma once

#include "support/support.h"

namespace miva {

// Expects the run's export to give its verdicts in plain PyTorch. `exported` is that export, if there is one already.
void expect_python_agrees(const fs::path& run, const std::vector<Game>& games, const fs::path& exported = "");

}  // namespace miva
