#pragma once

#include "base/context.h"

namespace miva {

// While signals are caught, SIGTERM, SIGUSR1, Ctrl-C, a hangup, a closed pipe and a CPU limit ask for a stop in place
// of ending the process. A second Ctrl-C ends it.
void stop_on_signals(Context& context);

}  // namespace miva
