#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "base/files.h"

namespace miva {

struct Request {
  std::string url;
  std::string bearer_token;  // not sent on to another host after a redirect
  long stall_seconds = 60;   // an attempt ends after this long without a byte
  int attempts = 5;
  double first_pause_seconds = 0.5;  // doubles with each attempt; Retry-After overrides it
};

// A whole response in a draft file, for the caller to check and then commit.
struct Download {
  std::unique_ptr<AtomicFile> file;
  std::map<std::string, std::string> headers;  // lower-case names, from every hop
};

class DownloadError : public std::runtime_error {
 public:
  DownloadError(const std::string& message, long status) : std::runtime_error(message), status_(status) {}
  long status() const { return status_; }  // the HTTP status, or 0 if there was none

 private:
  long status_;
};

// Follows redirects and retries what may pass. libcurl honours https_proxy, http_proxy, all_proxy and no_proxy.
Download download(const Request& request, const fs::path& folder);

struct Response {
  long status = 0;  // 0 if there was none; then the body says why
  std::string body;
  double retry_after = 0;  // seconds, if the server said
};

// One attempt, and no redirect is followed. Of the request, only the URL, the token and `stall_seconds` count.
Response post_json(const Request& request, const std::string& body);

}  // namespace miva
