#pragma once

#include <string>
#include <string_view>

namespace miva {

// The identity of something that is reused or averaged: XXH3's 128 bits of all the parts that made it. It tells
// things apart and shows damage; it is no defence against forgery.
class Digest {
 public:
  Digest& add(std::string_view part);  // "ab" then "c" is not "a" then "bc"
  std::string hex() const;

 private:
  std::string hashes_;
};

}  // namespace miva
