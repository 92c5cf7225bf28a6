#include "base/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <exception>
#include <thread>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"

namespace miva {
namespace {

struct Attempt {
  Download download;
  Progress* progress = nullptr;
  std::exception_ptr write_error;  // exceptions must not cross libcurl
  CURLcode code = CURLE_OK;
  long status = 0;
  curl_off_t retry_after = 0;
};

size_t on_body(char* data, size_t /*size*/, size_t count, void* context) {
  auto& attempt = *static_cast<Attempt*>(context);
  try {
    attempt.download.file->write({data, count});
    return count;
  } catch (...) {
    attempt.write_error = std::current_exception();
    return 0;
  }
}

size_t on_header(char* data, size_t /*size*/, size_t count, void* context) {
  const std::string_view line(data, count);
  if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    static_cast<Attempt*>(context)->download.headers[lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return count;
}

int on_progress(void* context, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/, curl_off_t /*sent*/) {
  const auto bytes = static_cast<double>(done);
  static_cast<Attempt*>(context)->progress->update(total > 0 ? bytes / static_cast<double>(total) : 0,
                                                   fmt::format("{:.1f} MB", bytes / 1e6));
  return 0;
}

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

Handle open_handle(const Request& request) {
  Handle handle(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = handle.get();
  if (curl == nullptr) fail("libcurl did not start");
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "miva/" MIVA_VERSION);
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, std::min(30L, request.stall_seconds));
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, request.stall_seconds);
  if (!request.bearer_token.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.bearer_token.c_str());
  }
  // The curl program and Python read these, but libcurl does not. Sites that inspect TLS depend on them.
  for (const char* name : {"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}) {
    if (const auto bundle = environment(name)) curl_easy_setopt(curl, CURLOPT_CAINFO, bundle->c_str());
  }
  return handle;
}

size_t on_answer(char* data, size_t /*size*/, size_t count, void* context) {
  constexpr size_t kLongest = 64 << 20;
  auto& body = *static_cast<std::string*>(context);
  return body.append(data, count).size() > kLongest ? 0 : count;
}

void perform(const Request& request, Attempt& attempt) {
  const Handle handle = open_handle(request);
  CURL* curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &attempt);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &attempt);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &attempt);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  attempt.code = curl_easy_perform(curl);
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &attempt.status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &attempt.retry_after);
  if (attempt.write_error) std::rethrow_exception(attempt.write_error);
}

bool may_pass(const Attempt& attempt) {
  switch (attempt.code) {
    case CURLE_OK:
    case CURLE_HTTP_RETURNED_ERROR:
      return attempt.status == 408 || attempt.status == 429 || attempt.status >= 500;
    case CURLE_URL_MALFORMAT:
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_TOO_MANY_REDIRECTS:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return false;
    default:
      return true;
  }
}

}  // namespace

Download download(const Request& request, const fs::path& folder) {
  constexpr double kLongestPause = 120;
  double pause = request.first_pause_seconds;
  for (int tries = 1;; ++tries, pause *= 2) {
    Progress progress(request.url.substr(request.url.rfind('/') + 1));
    Attempt attempt;
    attempt.download.file = std::make_unique<AtomicFile>(folder);
    attempt.progress = &progress;
    perform(request, attempt);
    if (attempt.code == CURLE_OK && attempt.status == 200) return std::move(attempt.download);

    const bool answered = attempt.code == CURLE_OK || attempt.code == CURLE_HTTP_RETURNED_ERROR;
    const std::string cause = answered ? fmt::format("HTTP {}", attempt.status) : curl_easy_strerror(attempt.code);
    if (tries >= request.attempts || !may_pass(attempt)) {
      throw DownloadError(fmt::format("cannot download {}: {}{}", request.url, cause,
                                      answered ? "" : "; check the network, https_proxy and CURL_CA_BUNDLE"),
                          answered ? attempt.status : 0);
    }
    const double wait =
        std::min(attempt.retry_after > 0 ? static_cast<double>(attempt.retry_after) : pause, kLongestPause);
    note("{}: {}; trying again in {:.1f} s", request.url, cause, wait);
    std::this_thread::sleep_for(std::chrono::duration<double>(wait));
  }
}

Response post_json(const Request& request, const std::string& body) {
  const Handle handle = open_handle(request);
  CURL* curl = handle.get();
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:"), curl_slist_free_all);
  Response response;
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_answer);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response.body);
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) return {.body = curl_easy_strerror(code)};
  curl_off_t retry_after = 0;  // libcurl reads both seconds and dates
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
  response.retry_after = static_cast<double>(retry_after);
  return response;
}

}  // namespace miva
