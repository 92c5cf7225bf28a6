#include "hub/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <exception>
#include <thread>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"
#include "hub/url.h"

namespace miva {
namespace {

struct Attempt {
  Download download;
  Progress* progress = nullptr;
  std::exception_ptr error;  // exceptions must not cross libcurl
};

size_t on_body(char* data, size_t /*size*/, size_t count, void* context) {
  auto& attempt = *static_cast<Attempt*>(context);
  try {
    attempt.download.file->write({data, count});
    return count;
  } catch (...) {
    attempt.error = std::current_exception();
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

int on_progress(void* data, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/, curl_off_t /*sent*/) {
  auto& attempt = *static_cast<Attempt*>(data);
  const auto bytes = static_cast<double>(done);
  try {
    attempt.progress->update(total > 0 ? bytes / static_cast<double>(total) : 0, fmt::format("{:.1f} MB", bytes / 1e6));
    stop_if_asked();
    return 0;
  } catch (...) {
    attempt.error = std::current_exception();
    return 1;
  }
}

// Whatever the user exempts from proxies, and this machine.
std::string hosts_without_proxy() {
  const std::string theirs = environment("no_proxy").value_or(environment("NO_PROXY").value_or(""));
  return theirs == "*" ? theirs : "localhost,127.0.0.0/8,0.0.0.0,::1," + theirs;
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
  curl_easy_setopt(curl, CURLOPT_NOPROXY, hosts_without_proxy().c_str());
  if (!request.bearer_token.empty()) {
    if (const Url url = parse_url(request.url, "the server"); !url.may_carry_key())
      refuse("anyone on the network could read a key sent to {}; use https, or a tunnel to localhost", url.origin);
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.bearer_token.c_str());
  }
  if (!context().certificates.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, context().certificates.c_str());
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

// The hub's header reads: RateLimit: "resolvers";r=0;t=55
double seconds_until_reset(CURL* curl) {
  curl_header* header = nullptr;
  if (curl_easy_header(curl, "RateLimit", 0, CURLH_HEADER, -1, &header) != CURLHE_OK) return 0;
  for (const std::string_view part : split(header->value, ";,")) {
    if (trim(part).starts_with("t=")) return parse_number(trim(part).substr(2)).value_or(0);
  }
  return 0;
}

bool is_lasting(CURLcode code) {
  return code == CURLE_URL_MALFORMAT || code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_TOO_MANY_REDIRECTS ||
         code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
}

// Without the body.
Response perform(CURL* curl) {
  const CURLcode code = curl_easy_perform(curl);
  if (code != CURLE_OK && code != CURLE_HTTP_RETURNED_ERROR)
    return {.cause = curl_easy_strerror(code), .may_pass = !is_lasting(code)};
  long status = 0;
  curl_off_t retry_after = 0;  // libcurl reads both seconds and dates
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
  return {.status = status,
          .cause = fmt::format("HTTP {}", status),
          .may_pass = status == 408 || status == 429 || status >= 500,
          .retry_after = std::max(static_cast<double>(retry_after), status == 429 ? seconds_until_reset(curl) : 0)};
}

Response perform_in_memory(CURL* curl) {
  std::string body;
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_answer);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
  Response response = perform(curl);
  if (response.status != 0) response.body = std::move(body);
  return response;
}

Response perform_into_file(const Request& request, Attempt& attempt) {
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
  Response response = perform(curl);
  if (attempt.error) std::rethrow_exception(attempt.error);
  return response;
}

}  // namespace

Download download(const Request& request, const fs::path& folder) {
  Attempt attempt;
  const auto attempt_once = [&] {
    Progress progress(request.url.substr(request.url.rfind('/') + 1));
    attempt = {.download = {.file = std::make_unique<AtomicFile>(folder)}, .progress = &progress};
    return perform_into_file(request, attempt);
  };
  const Response response = with_retries(request, attempt_once, [](double seconds) {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
  });
  if (response.status == 200) return std::move(attempt.download);
  throw DownloadError(fmt::format("cannot download {}: {}{}", request.url, response.cause,
                                  response.status == 0 ? "; check the network, https_proxy and CURL_CA_BUNDLE" : ""),
                      response.status);
}

Response get_json(const Request& request) { return perform_in_memory(open_handle(request).get()); }

Response post_json(const Request& request, const std::string& body) {
  const Handle handle = open_handle(request);
  CURL* curl = handle.get();
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:"), curl_slist_free_all);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  return perform_in_memory(curl);
}

}  // namespace miva
