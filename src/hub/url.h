#pragma once

#include <string>

namespace miva {

struct Url {
  std::string origin;  // as in "https://example.org:443"
  bool is_https = false;
  bool is_loopback = false;
  bool has_login = false;

  bool may_carry_key() const { return is_https || is_loopback; }
};

// Refuses anything but http and https. `what` names the URL in the error, which never repeats it.
Url parse_url(const std::string& url, const std::string& what);

}  // namespace miva
