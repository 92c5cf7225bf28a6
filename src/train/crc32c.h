#pragma once

#include <cstdint>
#include <string_view>

namespace miva {

// The CRC-32C of `bytes`, coming after bytes whose own was `before`.
uint32_t crc32c(std::string_view bytes, uint32_t before = 0);

}  // namespace miva
