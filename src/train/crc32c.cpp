#include "train/crc32c.h"

#include <isa-l/crc.h>

#include <algorithm>

namespace miva {

uint32_t crc32c(std::string_view bytes, uint32_t before) {
  constexpr size_t kLongest = size_t{1} << 30;  // ISA-L counts in an int
  uint32_t state = ~before;
  while (!bytes.empty()) {
    const size_t size = std::min(bytes.size(), kLongest);
    state =
        crc32_iscsi(reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data())), static_cast<int>(size), state);
    bytes.remove_prefix(size);
  }
  return ~state;
}

}  // namespace miva
