#pragma once

#include <functional>

namespace miva {

struct Model;

// Calls `work` for each of `games`. Given enough of them on a CPU, each of LibTorch's threads takes whole games, since
// the ledger and the network's small layers cannot keep several busy. If games throw, the first of them is heard.
void for_each_game(const Model& model, size_t games, const std::function<void(size_t game)>& work);

}  // namespace miva
