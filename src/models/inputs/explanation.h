#pragma once

#include <string>
#include <vector>

#include "game/one_night/beliefs.h"

namespace miva {

// The facts behind the state features of the ledger's latest line, as short phrases:
// "claims Seer", "Ana claimed Seer at 02:10", "P(dealt Seer) 0.31".
std::vector<std::string> explain_state(const Ledger& ledger, const std::optional<Beliefs>& beliefs,
                                       const std::vector<std::string>& people);  // by seat

}  // namespace miva
