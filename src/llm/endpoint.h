#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>

#include "hub/http.h"
#include "llm/replies.h"

namespace miva {

struct ChatOptions {
  std::string endpoint;  // such as http://localhost:8080/v1
  std::string model;
  std::optional<std::string> key_variable;  // see `chat_key`
  fs::path cache;                           // empty for the user's cache folder
  Json extra = Json::object();              // further fields of each request
  int jobs = 4;
  int max_tokens = 2048;
  int retries = 6;
  int timeout = 300;  // seconds
  bool dry_run = false;
};

// An OpenAI-compatible server. It may be used from several threads, which then all wait when one is told to.
class Endpoint {
 public:
  explicit Endpoint(const ChatOptions& options);

  // Retries what may pass, and gives the server's response or, with no "choices", an "error" that concerns only this
  // request. Throws for what would go wrong with every request, such as a bad key or an empty quota.
  Json complete(const Json& body);

  // What the server's list of models says of ours beyond its name, such as its file. Nothing if it gives no list.
  std::optional<std::string> listing() const;

  void cancel() { cancelled_ = true; }  // nothing more is sent

 private:
  using Clock = std::chrono::steady_clock;

  Response send(const Json& body);
  Response attempt(Json& body);
  Json complete_unchecked(Json body);
  bool has_cut(const Json& body, const Json& response);
  bool adapts_to(const Json& error, const Json& sent);
  void hold_back(double seconds);

  ChatOptions options_;
  Request request_;
  std::mutex mutex_;
  Clock::time_point not_before_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> renames_limit_ = false;
  std::atomic<bool> drops_temperature_ = false;
  std::atomic<size_t> prompt_limit_ = 0;  // once it has been found
};

// Whether the server's count of tokens is what it would be had it cut the prompt short, as Ollama does without a word.
bool looks_cut(const Json& body, const Json& response);

}  // namespace miva
