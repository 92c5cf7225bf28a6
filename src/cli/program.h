#pragma once

#include "base/context.h"

namespace miva {

// The `miva` command, which owns its process. Of `context`, only the paths count. Returns the exit code.
int run_miva(int count, const char* const* arguments, Context context);

}  // namespace miva
