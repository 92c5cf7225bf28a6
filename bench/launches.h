#pragma once

#include <functional>
#include <map>
#include <string>

namespace miva {

// How often `work` calls each of LibTorch's operations that would launch a kernel on a GPU. It needs no GPU: it counts
// the operations that compute something and call no other that does, and those that a GPU does in one go.
std::map<std::string, int> count_launches(const std::function<void()>& work);

}  // namespace miva
