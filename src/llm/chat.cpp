#include "llm/chat.h"

#include <future>

#include "base/hub.h"
#include "base/stop.h"
#include "base/text.h"

namespace miva {
namespace {

constexpr Format kChatFormat{"miva-chat", 1};

Json request_body(const Question& question, const ChatOptions& options) {
  Json content =
      question.pictures.empty() ? Json(question.user) : Json::array({{{"type", "text"}, {"text", question.user}}});
  for (const std::string& picture : question.pictures) {
    content.push_back({{"type", "image_url"}, {"image_url", {{"url", "data:image/jpeg;base64," + base64(picture)}}}});
  }
  Json body = {
      {"model", options.model},
      {"messages", {{{"role", "system"}, {"content", question.system}}, {{"role", "user"}, {"content", content}}}},
      {"temperature", 0}};
  body.merge_patch(options.extra);
  return body;
}

ChatReply reply_of(const Json& response) {
  return response.contains("choices") ? read_completion(response)
                                      : ChatReply{.error = response.value("error", "failed")};
}

}  // namespace

Chat::Chat(ChatOptions options, size_t questions) : options_(std::move(options)), questions_(questions) {
  if (options_.cache.empty()) options_.cache = cache_folder() / "miva" / "chat";
  if (options_.dry_run) return;
  if (options_.endpoint.empty())
    refuse("miva has no default endpoint; name one with --endpoint URL or OPENAI_BASE_URL, or add --dry-run");
  endpoint_.emplace(options_);
  const AtomicFile can_write(options_.cache);
}

std::optional<Json> Chat::stored(const fs::path& path) const {
  if (!fs::exists(path)) return std::nullopt;
  try {
    const Json entry = read_json(path);
    check_format(entry, kChatFormat, path.string());
    const Json& response = member(entry, "response", path.string());
    // The limit is no part of an answer's name, so raising it pays again only for those that it cut off.
    if (response.is_object() &&
        (!reply_of(response).error.starts_with("cut off") || entry.value("max_tokens", Json()) >= options_.max_tokens))
      return response;
  } catch (const NewerFormat&) {
    throw;
  } catch (const InputError&) {
    note("{} is damaged, so its question is asked again", path.string());
  }
  return std::nullopt;
}

void Chat::rehearse(const Question& question, const fs::path& path) {
  constexpr size_t kBytesOfAToken = 4;
  constexpr size_t kTokensOfAPicture = 800;
  const std::scoped_lock lock(mutex_);
  if (!rehearsed_.insert(path).second) return;
  ++calls_;
  tokens_in_ += ((question.system.size() + question.user.size()) / kBytesOfAToken) +
                (question.pictures.size() * kTokensOfAPicture);
  if (shown_.size() < 2) shown_.push_back(question);
  if (shown_.size() == 2 && question.user.size() > shown_.back().user.size()) shown_.back() = question;
}

void Chat::count(const Json& response) {
  constexpr int kMostFailures = 3;
  const std::scoped_lock lock(mutex_);
  failures_in_a_row_ = response.contains("may_pass") ? failures_in_a_row_ + 1 : 0;
  if (failures_in_a_row_ >= kMostFailures || (failures_in_a_row_ > 0 && done_ == 0)) {
    fail("the endpoint does not answer ({}); the answers so far are kept, so the same command carries on",
         reply_of(response).error);
  }
  ++calls_;
  for (const auto& [key, total] : {std::pair{"prompt_tokens", &tokens_in_}, {"completion_tokens", &tokens_out_}}) {
    const Json::json_pointer place(std::string("/usage/") + key);
    if (response.contains(place) && response[place].is_number_unsigned()) *total += response[place].get<size_t>();
  }
}

ChatReply Chat::ask_one(const Question& question) {
  const Json body = request_body(question, options_);
  const std::string identity = options_.endpoint + json_text(body, -1);
  const uint64_t print = fingerprint(identity);
  const fs::path path = options_.cache / fmt::format("{:016x}{:016x}.json", print, fingerprint(identity, print));
  const std::scoped_lock turn([&]() -> std::mutex& {
    const std::scoped_lock lock(mutex_);
    return turns_[path];
  }());
  if (const auto response = stored(path)) return reply_of(*response);
  if (!endpoint_) {
    rehearse(question, path);
    return {.error = "failed: not asked"};
  }
  const Json response = endpoint_->complete(body);
  if (!reply_of(response).error.starts_with("failed")) {
    Json entry = format_header(kChatFormat);
    entry.update({{"max_tokens", options_.max_tokens}, {"response", response}});
    write_json(path, entry);
  }
  count(response);
  return reply_of(response);
}

std::vector<ChatReply> Chat::ask(size_t count, const std::function<Question(size_t)>& question) {
  const StopSignals signals;  // what is under way has been paid for, so it is waited for
  std::vector<ChatReply> replies(count);
  std::atomic<size_t> next = 0;
  std::exception_ptr first_error;
  const auto work = [&](bool until_a_call) {
    try {
      for (size_t i = 0; (!until_a_call || calls_ == 0) && (i = next++) < count;) {
        replies[i] = ask_one(question(i));
        const std::scoped_lock lock(mutex_);
        progress_.update(static_cast<double>(++done_) / static_cast<double>(questions_));
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!first_error) first_error = std::current_exception();
      next = count;
      if (endpoint_) endpoint_->cancel();
    }
  };
  // The first call goes alone, so that a bad key or a wrong model costs one.
  for (const bool first : {true, false}) {
    std::vector<std::future<void>> workers(first || !endpoint_ ? 1 : options_.jobs);
    for (auto& worker : workers) worker = std::async(std::launch::async, work, first);
    for (const auto& worker : workers) {
      do {
        if (StopSignals::take() && endpoint_) endpoint_->cancel();
      } while (worker.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready);
    }
  }
  if (first_error) std::rethrow_exception(first_error);
  return replies;
}

std::string Chat::account() const {
  if (!options_.dry_run) {
    return fmt::format("{} calls, of {} tokens in and {} out by the server's count; {} answers were in {}\n", calls_,
                       tokens_in_, tokens_out_, done_ - calls_, options_.cache.string());
  }
  std::string text = shown_.empty() ? "" : "## Every prompt starts\n\n" + shown_[0].system + "\n\n";
  for (size_t i = 0; i < shown_.size(); ++i) {
    text += fmt::format("## The {} goes on, with {} pictures\n\n{}\n\n", i == 0 ? "first" : "longest",
                        shown_[i].pictures.size(), shown_[i].user);
  }
  return text + fmt::format(
                    "Nothing was sent. It would take {} calls, of roughly {} tokens in and at most {} out; {} more "
                    "answers are cached or repeats.\n",
                    calls_, tokens_in_, calls_ * options_.max_tokens, done_ - calls_);
}

}  // namespace miva
