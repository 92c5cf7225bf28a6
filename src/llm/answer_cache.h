#pragma once

#include <optional>
#include <string>

#include "llm/endpoint.h"

namespace miva {

// The model behind a name, as far as a server shows it.
struct ServedModel {
  std::string name;     // in its responses, such as an alias with its date
  std::string listing;  // see `Endpoint::listing`
  bool operator==(const ServedModel&) const = default;
};

// Responses that have been paid for, each under its endpoint, its whole request and the model that gave it.
class AnswerCache {
 public:
  explicit AnswerCache(const ChatOptions& options);

  const fs::path& folder() const { return folder_; }
  fs::path path(const Json& body) const;

  // Without a `model`, that of any.
  std::optional<Json> find(const Json& body, const std::optional<ServedModel>& model) const;
  void add(const Json& body, const ServedModel& model, const Json& response) const;  // unless it is a failure

  // The model that last answered to this name at this endpoint.
  std::optional<ServedModel> last_model() const;
  void set_last_model(const ServedModel& model) const;

 private:
  fs::path folder_;
  std::string endpoint_;
  fs::path model_file_;
  int max_tokens_;
};

std::string model_name_in(const Json& response);

}  // namespace miva
