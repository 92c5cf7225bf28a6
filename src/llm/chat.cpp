#include "llm/chat.h"

#include <future>

#include "base/text.h"

namespace miva {
namespace {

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

}  // namespace

Chat::Chat(ChatOptions options, size_t questions)
    : options_(std::move(options)), questions_(questions), cache_(options_) {
  if (options_.dry_run) return;
  if (options_.endpoint.empty())
    refuse("miva has no default endpoint; name one with --endpoint URL or OPENAI_BASE_URL, or add --dry-run");
  endpoint_.emplace(options_);
  const AtomicFile can_write(cache_.folder());
}

// The same model as last time is taken to be there if the server's list says so, or if the name is no alias.
// Otherwise it takes one call to find out.
void Chat::look_up_model() {
  if (listing_ || !endpoint_) return;
  const std::optional<ServedModel> last = cache_.last_model();
  const std::optional<std::string> listed = endpoint_->listing();
  listing_ = listed.value_or(last ? last->listing : "");
  if (!last || last->listing != *listing_) return;
  const bool is_alias = !last->name.empty() && last->name != options_.model;
  if (last->listing.empty() ? !is_alias : listed.has_value()) model_ = last;
}

void Chat::learn_model(const Json& response) {
  const std::scoped_lock lock(mutex_);
  const ServedModel now{model_name_in(response), listing_.value_or("")};
  if (!response.contains("choices") || model_ == now || (model_ && now.name.empty())) return;
  cache_.set_last_model(now);
  if (model_ && done_ > 0) {
    fail("{} was {} and is now {}; run this again, so that all answers are of one model", options_.model,
         quote(model_->name), quote(now.name));
  }
  model_ = now;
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
         read_completion(response).error);
  }
  ++calls_;
  tokens_in_ += tokens_used(response, "prompt_tokens");
  tokens_out_ += tokens_used(response, "completion_tokens");
}

ChatReply Chat::ask_one(const Question& question) {
  const Json body = request_body(question, options_);
  const fs::path path = cache_.path(body);
  const std::scoped_lock turn([&]() -> std::mutex& {
    const std::scoped_lock lock(mutex_);
    return turns_[path];
  }());
  if (!endpoint_) {
    if (!cache_.find(body, cache_.last_model())) rehearse(question, path);
    return {.error = "failed: not asked"};
  }
  const auto known_model = [&] {
    const std::scoped_lock lock(mutex_);
    return model_;
  };
  if (const auto model = known_model()) {
    if (const auto stored = cache_.find(body, model)) return read_completion(*stored);
  }
  const Json response = endpoint_->complete(body);
  learn_model(response);
  // If this call only showed that the model is the same, its earlier answer stands.
  const auto model = known_model();
  const auto earlier = model ? cache_.find(body, model) : std::nullopt;
  if (model && !earlier) cache_.add(body, *model, response);
  count(response);
  return read_completion(earlier.value_or(response));
}

std::vector<ChatReply> Chat::ask(size_t count, const std::function<Question(size_t)>& question) {
  look_up_model();
  const DeferStops deferred;  // what is under way has been paid for, so it is waited for
  std::vector<ChatReply> replies(count);
  std::atomic<size_t> next = 0;
  std::exception_ptr first_error;
  const auto work = [&, &starters = context()](bool until_a_call) {
    const UseContext same(starters);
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
        if (wants_stop() && endpoint_) endpoint_->cancel();
      } while (worker.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready);
    }
  }
  if (first_error) std::rethrow_exception(first_error);
  return replies;
}

std::string Chat::account() const {
  if (!options_.dry_run) {
    return fmt::format("{} calls, of {} tokens in and {} out by the server's count; {} answers were in {}\n", calls_,
                       tokens_in_, tokens_out_, done_ - calls_, cache_.folder().string());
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
