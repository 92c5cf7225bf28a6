#include "llm/answer_cache.h"

#include "base/digest.h"
#include "base/progress.h"
#include "base/text.h"
#include "llm/replies.h"

namespace miva {
namespace {

constexpr Format kChatFormat{"miva-chat", 2};
constexpr Format kServedFormat{"miva-served-model", 1};

// Each has "max_tokens", "response" and "listing", which is null if it is not known.
Json read_answers(const fs::path& path) {
  if (!fs::exists(path)) return Json::array();
  try {
    const Json entry = read_json(path);
    check_format(entry, kChatFormat, path.string());
    Json answers = entry["version"] == 1 ? Json::array({entry}) : member(entry, "answers", path.string());
    const auto is_whole = [](const Json& answer) {
      return answer.contains("response") && answer["response"].is_object();
    };
    if (!answers.is_array() || !std::ranges::all_of(answers, is_whole)) refuse("an answer has no response");
    return answers;
  } catch (const NewerFormat&) {
    throw;
  } catch (const InputError&) {
    note("{} is damaged, so its question is asked again", path.string());
    return Json::array();
  }
}

bool is_failure(const Json& response) { return read_completion(response).error.starts_with("failed"); }

}  // namespace

std::string model_name_in(const Json& response) {
  return response.value("model", Json()).is_string() ? response["model"].get<std::string>() : "";
}

AnswerCache::AnswerCache(const ChatOptions& options)
    : folder_(options.cache.empty() ? cache_folder() / "miva" / "chat" : options.cache),
      endpoint_(options.endpoint),
      model_file_(folder_ / fmt::format("model-{}.json", Digest().add(options.endpoint).add(options.model).hex())),
      max_tokens_(options.max_tokens) {}

fs::path AnswerCache::path(const Json& body) const {
  const std::string identity = endpoint_ + json_text(body, -1);
  const uint64_t print = fingerprint(identity);
  return folder_ / fmt::format("{:016x}{:016x}.json", print, fingerprint(identity, print));
}

std::optional<Json> AnswerCache::find(const Json& body, const std::optional<ServedModel>& model) const {
  for (const Json& answer : read_answers(path(body))) {
    const Json& response = answer["response"];
    const Json listing = answer.value("listing", Json());
    if (model && (model_name_in(response) != model->name || (!listing.is_null() && listing != model->listing)))
      continue;
    // Version 1, which has no listing, also kept empty replies and answers to prompts that were cut.
    if (listing.is_null() && (is_failure(response) || looks_cut(body, response))) continue;
    // The limit is no part of an answer's name, so raising it pays again only for those that it cut off.
    const bool was_cut_off = read_completion(response).error.starts_with("cut off");
    if (!was_cut_off || answer.value("max_tokens", Json()) >= max_tokens_) return response;
  }
  return std::nullopt;
}

void AnswerCache::add(const Json& body, const ServedModel& model, const Json& response) const {
  if (is_failure(response)) return;
  Json entry = format_header(kChatFormat);
  entry["answers"] = read_answers(path(body));
  entry["answers"].push_back({{"listing", model.listing}, {"max_tokens", max_tokens_}, {"response", response}});
  entry["answers"].back()["response"]["model"] = model.name;  // which a refusal of the prompt does not give
  write_json(path(body), entry);
}

std::optional<ServedModel> AnswerCache::last_model() const {
  if (!fs::exists(model_file_)) return std::nullopt;
  const Json json = read_json(model_file_);
  const std::string place = model_file_.string();
  check_format(json, kServedFormat, place);
  return ServedModel{member_as<std::string>(json, "name", place), member_as<std::string>(json, "listing", place)};
}

void AnswerCache::set_last_model(const ServedModel& model) const {
  Json json = format_header(kServedFormat);
  json.update({{"name", model.name}, {"listing", model.listing}});
  write_json(model_file_, json);
}

}  // namespace miva
