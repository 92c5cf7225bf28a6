#pragma once

#include <string>
#include <vector>

#include "models/listener.h"

namespace miva {

// The facts behind the state features of the line that `listener` has just heard, as short phrases:
// "claims Seer", "Ana claimed Seer at 02:10", "P(dealt Seer) 0.31".
std::vector<std::string> explain_state(const Listener& listener);

}  // namespace miva
