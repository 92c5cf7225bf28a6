#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "base/files.h"

namespace miva {

struct Request {
  std::string url;
  std::string bearer_token;  // refused over plain HTTP beyond loopback, and not sent on after a redirect
  long stall_seconds = 60;   // an attempt ends after this long without a byte
  int attempts = 5;
  double first_pause_seconds = 0.5;  // doubles with each attempt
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

// Follows redirects and retries what may pass. Except for loopback, all requests honour https_proxy, http_proxy,
// all_proxy and no_proxy.
Download download(const Request& request, const fs::path& folder);

struct Response {
  long status = 0;  // 0 if there was none
  std::string body;
  std::string cause;       // of its failure, as in "HTTP 503"
  bool may_pass = false;   // whether that is worth another attempt
  double retry_after = 0;  // seconds, if Retry-After or RateLimit said
};

// One attempt, and no redirect is followed. Of the request, only the URL, the token and `stall_seconds` count.
Response post_json(const Request& request, const std::string& body);
Response get_json(const Request& request);

// Makes up to `request.attempts` for as long as the failure may pass, and gives the last. In between it calls `wait`
// with a growing number of seconds, or as many as the server asks for.
Response with_retries(const Request& request, const std::function<Response()>& attempt,
                      const std::function<void(double)>& wait);

}  // namespace miva
