#include "llm/endpoint.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/progress.h"
#include "base/text.h"

namespace miva {
namespace {

std::string completions_url(const std::string& endpoint) {
  constexpr std::string_view kPath = "/chat/completions";
  std::string base = endpoint.substr(0, endpoint.find('?'));
  const std::string query = endpoint.substr(base.size());
  if ((!base.starts_with("http://") && !base.starts_with("https://")) ||
      split(base, "/").at(2).find('@') != std::string_view::npos) {
    refuse("the endpoint must be a URL without a password, such as http://localhost:8080/v1");
  }
  while (base.ends_with('/')) base.pop_back();
  return (base.ends_with(kPath) ? base : base.append(kPath)) + query;
}

// The "error" object, which some servers put in a list, or give as a plain text or not at all.
Json error_of(const Response& response) {
  Json json = Json::parse(response.body, nullptr, /*allow_exceptions=*/false);
  if (json.is_array() && !json.empty()) json = Json(json[0]);
  if (json.is_object() && json.contains("error")) json = Json(json["error"]);
  if (json.is_object() && json.value("message", Json()).is_string()) return json;
  return {{"message", response.body}};
}

bool is_of_kind(const Json& error, const std::vector<std::string>& kinds) {
  return std::ranges::any_of(kinds, [&](const std::string& kind) {
    return error.value("code", Json()) == kind || error.value("type", Json()) == kind;
  });
}

std::string describe(const Response& response, const Json& error) {
  constexpr size_t kLongest = 400;
  const std::string message = replace_all(error["message"].get<std::string>().substr(0, kLongest), "\n", " ");
  return response.status == 0 ? to_utf8(message) : fmt::format("HTTP {}: {}", response.status, to_utf8(message));
}

// Whether the fault lies in this one prompt.
std::optional<std::string> own_fault(const Response& response, const Json& error) {
  if (is_of_kind(error, {"content_filter", "content_policy_violation", "invalid_prompt"})) return "refused";
  const bool too_long = is_of_kind(error, {"context_length_exceeded", "exceed_context_size_error"}) ||
                        response.status == 413 || response.body.find("maximum context length") != std::string::npos;
  return too_long ? std::optional("failed") : std::nullopt;
}

}  // namespace

Endpoint::Endpoint(const ChatOptions& options)
    : options_(options),
      request_{.url = completions_url(options.endpoint),
               .bearer_token = std::string(trim(environment(options.key_variable.c_str()).value_or(""))),
               .stall_seconds = options.timeout} {
  if (request_.bearer_token.find_first_of("\r\n") != std::string::npos)
    refuse("{} has more than one line; set it to the key alone", options.key_variable);
}

void Endpoint::hold_back(double seconds) {
  const std::scoped_lock lock(mutex_);
  not_before_ = std::max(not_before_, Clock::now() + std::chrono::milliseconds(std::lround(1000 * seconds)));
}

Response Endpoint::send(const Json& body) {
  const auto is_held = [&] {
    const std::scoped_lock lock(mutex_);
    return Clock::now() < not_before_;
  };
  while (!cancelled_ && is_held()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  if (cancelled_) fail("stopped; the answers so far are kept, so the same command carries on");
  Response response = post_json(request_, json_text(body, -1));
  // Servers repeat a key that they reject. One this short is a local server's dummy, and may be an ordinary word.
  constexpr size_t kShortestSecret = 8;
  if (request_.bearer_token.size() >= kShortestSecret)
    response.body = replace_all(response.body, request_.bearer_token, "[the key]");
  return response;
}

// OpenAI's reasoning models call the limit by another name, and take no temperature.
bool Endpoint::adapts_to(const Json& error, const Json& sent) {
  const auto message = error["message"].get<std::string>();
  if (sent.contains("max_tokens") && message.find("max_completion_tokens") != std::string::npos)
    return renames_limit_ = true;
  if (!sent.contains("temperature") || error.value("param", Json()) != "temperature") return false;
  note("this model takes no temperature, so its answers may differ from run to run");
  return drops_temperature_ = true;
}

Json Endpoint::complete(Json body) {
  constexpr double kLongestWait = 900;
  for (int failures = 0;;) {
    body.erase("max_tokens");
    body[renames_limit_ ? "max_completion_tokens" : "max_tokens"] = options_.max_tokens;
    if (drops_temperature_) body.erase("temperature");
    const Response response = send(body);
    const long status = response.status;
    if (Json json = Json::parse(response.body, nullptr, /*allow_exceptions=*/false);
        status == 200 && json.contains("choices"))
      return json;

    const Json error = error_of(response);
    const std::string cause = describe(response, error);
    if (status == 400 && adapts_to(error, body)) continue;
    if (const auto kind = own_fault(response, error)) return {{"error", *kind + ": " + cause}};
    if (status == 401 || status == 403)
      refuse("the endpoint did not accept the key ({}); set {}", cause, options_.key_variable);
    if (status == 402 || is_of_kind(error, {"insufficient_quota"})) {
      refuse("the account's quota is used up ({}); the answers so far are kept, so add to it and run this again",
             cause);
    }
    if (status != 0 && status != 200 && status != 408 && status != 429 && status < 500) {
      refuse("the endpoint turned the request down ({}); check --endpoint, --model and the key", cause);
    }
    if (response.retry_after > kLongestWait)
      fail("the endpoint asks for a pause of {} s ({}); run this again after it", response.retry_after, cause);
    if (failures == options_.retries) return {{"error", "failed: " + cause}, {"may_pass", true}};
    const double pause = std::max(response.retry_after, std::min(60.0, 0.5 * std::pow(2, failures++)));
    note("{}; trying again in {:.1f} s", cause, pause);
    hold_back(pause);
  }
}

}  // namespace miva
