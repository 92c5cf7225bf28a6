#include "llm/endpoint.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/progress.h"
#include "base/text.h"
#include "base/unicode.h"
#include "hub/keys.h"
#include "llm/replies.h"

namespace miva {
namespace {

std::string url_of(const std::string& endpoint, std::string_view path) {
  constexpr std::string_view kCompletions = "/chat/completions";
  std::string base = endpoint.substr(0, endpoint.find('?'));
  const std::string query = endpoint.substr(base.size());
  while (base.ends_with('/')) base.pop_back();
  if (base.ends_with(kCompletions)) base.resize(base.size() - kCompletions.size());
  return base.append(path) + query;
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
  return response.status == 0 ? response.cause : response.cause + ": " + composed(message);
}

// Whether the fault lies in this one prompt.
std::optional<std::string> own_fault(const Response& response, const Json& error) {
  if (is_of_kind(error, {"content_filter", "content_policy_violation", "invalid_prompt"})) return "refused";
  const auto says = [&](const char* words) { return response.body.find(words) != std::string::npos; };
  const bool too_long = is_of_kind(error, {"context_length_exceeded", "exceed_context_size_error"}) ||
                        response.status == 413 ||
                        std::ranges::any_of(std::array{"context length", "context window", "`max_new_tokens` must be",
                                                       "maximum model length", "prompt is too long",
                                                       "exceeds the maximum number of tokens"},
                                            says);
  return too_long ? std::optional("failed") : std::nullopt;
}

// Gemini's wait is in the body: {"details": [{"retryDelay": "37s"}]}
double retry_delay(const Json& error) {
  for (const Json& detail : error.value("details", Json())) {
    if (detail.contains("retryDelay") && detail["retryDelay"].is_string())
      return parse_number(replace_all(detail["retryDelay"].get<std::string>(), "s", "")).value_or(0);
  }
  return 0;
}

// The text of a message, or its first part.
template <class Message>
auto& text_of(Message& message) {
  auto& content = message.at("content");
  return content.is_array() ? content.at(0).at("text") : content;
}

}  // namespace

bool looks_cut(const Json& body, const Json& response) {
  constexpr size_t kSmallestContext = 2000;
  constexpr size_t kMostBytesOfAToken = 5;
  constexpr size_t kSlack = 8;  // tokens that a server keeps for itself
  size_t bytes = 0;
  for (const Json& message : body.at("messages"))
    bytes += text_of(message).template get_ref<const std::string&>().size();
  const size_t tokens = tokens_used(response, "prompt_tokens");
  if (tokens < kSmallestContext || bytes < 2 * tokens) return false;
  const bool is_round = tokens % 1000 == 0 || (tokens + kSlack) % 1024 <= 2 * kSlack;
  return is_round || bytes > kMostBytesOfAToken * tokens;
}

Endpoint::Endpoint(const ChatOptions& options)
    : options_(options),
      request_{.url = url_of(options.endpoint, "/chat/completions"),
               .stall_seconds = options.timeout,
               .attempts = options.retries + 1} {
  const Url url = parse_url(options.endpoint, "the endpoint");
  if (url.has_login) refuse("the endpoint must be a URL without a password; name a key with --key-variable");
  request_.bearer_token = chat_key(url, options.key_variable);
}

std::optional<std::string> Endpoint::listing() const {
  Request request = request_;
  request.url = url_of(options_.endpoint, "/models");
  const Json list = Json::parse(get_json(request).body, nullptr, /*allow_exceptions=*/false);
  if (!list.contains("data") || !list["data"].is_array()) return std::nullopt;
  for (const Json& model : list["data"]) {
    // A server of one model answers to any name.
    if (!model.is_object() || (list["data"].size() > 1 && model.value("id", Json()) != options_.model)) continue;
    Json facts = Json::object();
    for (const char* key : {"id", "root", "meta", "digest"}) {
      if (model.contains(key) && model[key] != options_.model) facts[key] = model[key];
    }
    // Ollama gives the time at which the name was last pointed at a model. Others give the time of asking.
    if (model.value("owned_by", Json()) == "library") facts["created"] = model.value("created", Json());
    return facts.empty() ? "" : json_text(facts, -1);
  }
  return "";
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

// OpenAI's reasoning models call the limit by another name. They and some of Anthropic's take no temperature.
bool Endpoint::adapts_to(const Json& error, const Json& sent) {
  const auto message = error["message"].get<std::string>();
  if (sent.contains("max_tokens") && message.find("max_completion_tokens") != std::string::npos)
    return renames_limit_ = true;
  const bool blames_temperature =
      error.value("param", Json()) == "temperature" || lower(message).find("temperature") != std::string::npos;
  if (!blames_temperature || !sent.contains("temperature") || options_.extra.contains("temperature")) return false;
  note("this model takes no temperature, so its answers may differ from run to run");
  return drops_temperature_ = true;
}

Response Endpoint::attempt(Json& body) {
  body.erase("max_tokens");
  body[renames_limit_ ? "max_completion_tokens" : "max_tokens"] = options_.max_tokens;
  if (drops_temperature_) body.erase("temperature");
  Response response = send(body);
  const long status = response.status;
  if (status == 200 && Json::parse(response.body, nullptr, /*allow_exceptions=*/false).contains("choices"))
    return response;

  const Json error = error_of(response);
  const std::string cause = describe(response, error);
  if (status == 400 && adapts_to(error, body)) return attempt(body);
  if (const auto kind = own_fault(response, error)) return {.body = json_text({{"error", *kind + ": " + cause}})};
  if (status == 401 || status == 403) {
    if (request_.bearer_token.empty())
      refuse("the endpoint wants a key ({}); put it in a variable, and name that with --key-variable", cause);
    refuse("the endpoint did not accept the key ({}); set {}", cause, options_.key_variable.value_or("OPENAI_API_KEY"));
  }
  if (status == 402 || is_of_kind(error, {"insufficient_quota"}))
    refuse("the account's quota is used up ({}); the answers so far are kept, so add to it and run this again", cause);
  if (status != 200 && !response.may_pass)
    refuse("the endpoint turned the request down ({}); check --endpoint, --model and the key", cause);
  return {.cause = cause, .may_pass = true, .retry_after = std::max(response.retry_after, retry_delay(error))};
}

Json Endpoint::complete_unchecked(Json body) {
  const Response response =
      with_retries(request_, [&] { return attempt(body); }, [&](double seconds) { hold_back(seconds); });
  return response.may_pass ? Json{{"error", "failed: " + response.cause}, {"may_pass", true}}
                           : Json::parse(response.body);
}

// A prompt may have a round number of tokens by chance. It was cut if a longer one gets no more.
bool Endpoint::has_cut(const Json& body, const Json& response) {
  const size_t tokens = tokens_used(response, "prompt_tokens");
  if (tokens > 0 && tokens == prompt_limit_) return true;
  if (!looks_cut(body, response)) return false;
  Json longer = body;
  Json& text = text_of(longer["messages"].back());
  text = "These first words only make the prompt longer; pass over them.\n\n" + text.get<std::string>();
  if (tokens_used(complete_unchecked(longer), "prompt_tokens") != tokens) return false;
  if (prompt_limit_.exchange(tokens) != tokens)
    note(
        "the server cuts prompts to {} tokens, so longer ones fail; raise its context length (Ollama: "
        "OLLAMA_CONTEXT_LENGTH)",
        tokens);
  return true;
}

Json Endpoint::complete(const Json& body) {
  Json response = complete_unchecked(body);
  if (!has_cut(body, response)) return response;
  return {{"error", fmt::format("failed: the server cut the prompt to {} tokens", prompt_limit_.load())}};
}

}  // namespace miva
