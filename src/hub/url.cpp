#include "hub/url.h"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <memory>

#include "base/error.h"
#include "base/text.h"

namespace miva {

Url parse_url(const std::string& url, const std::string& what) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
    return lower(text == nullptr ? "" : text);
  };
  const bool is_url = curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
  const std::string scheme = part(CURLUPART_SCHEME);
  if (!is_url || (scheme != "http" && scheme != "https"))
    refuse("{} must be a URL that starts with https:// or http://", what);

  const std::string host = part(CURLUPART_HOST);
  in_addr address{};
  const bool is_local_address =
      ::inet_pton(AF_INET, host.c_str(), &address) == 1 && (host.starts_with("127.") || host == "0.0.0.0");
  return {.origin = fmt::format("{}://{}:{}", scheme, host, part(CURLUPART_PORT)),
          .is_https = scheme == "https",
          .is_loopback = is_local_address || host == "localhost" || host == "[::1]",
          .has_login = !part(CURLUPART_USER).empty() || !part(CURLUPART_PASSWORD).empty()};
}

}  // namespace miva
