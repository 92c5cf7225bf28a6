#pragma once

#include <functional>
#include <map>
#include <set>

#include "base/progress.h"
#include "llm/answer_cache.h"
#include "llm/endpoint.h"

namespace miva {

struct Question {
  std::string system;
  std::string user;
  std::vector<std::string> pictures;  // JPEG
};

// Asks questions and pays for each once: an answer is stored as it comes, under all that decides it.
class Chat {
 public:
  // `questions` is how many will be asked in all, for the progress bar.
  Chat(ChatOptions options, size_t questions);

  // In order, with a few under way at once. A dry run sends nothing, and its replies are errors.
  std::vector<ChatReply> ask(size_t count, const std::function<Question(size_t)>& question);

  // The calls and tokens so far; for a dry run, the first and the longest prompt and an estimate.
  std::string account() const;

 private:
  ChatReply ask_one(const Question& question);
  void look_up_model();
  void learn_model(const Json& response);
  void rehearse(const Question& question, const fs::path& path);
  void count(const Json& response);

  ChatOptions options_;
  size_t questions_;
  AnswerCache cache_;
  std::optional<Endpoint> endpoint_;
  std::optional<std::string> listing_;  // once it has been asked for
  std::optional<ServedModel> model_;    // once it is known; until then the cache is not trusted
  Progress progress_{"asking"};

  std::mutex mutex_;
  std::map<fs::path, std::mutex> turns_;  // so that a question which comes twice at once is sent once
  size_t done_ = 0;
  size_t calls_ = 0;
  size_t tokens_in_ = 0;
  size_t tokens_out_ = 0;
  int failures_in_a_row_ = 0;
  std::set<fs::path> rehearsed_;
  std::vector<Question> shown_;
};

}  // namespace miva
