#include "base/digest.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace miva {
namespace {

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

Digest& Digest::add(std::string_view part) {
  hashes_ += hash_of(part);
  return *this;
}

std::string Digest::hex() const { return hash_of(hashes_); }

}  // namespace miva
