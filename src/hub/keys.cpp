#include "hub/keys.h"

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"

namespace miva {
namespace {

std::string key_in(const std::string& variable) {
  std::string key(trim(environment(variable.c_str()).value_or("")));
  if (key.find_first_of("\r\n") != std::string::npos)
    refuse("{} has more than one line; set it to the key alone", variable);
  return key;
}

}  // namespace

std::string chat_key(const Url& endpoint, const std::optional<std::string>& named_variable) {
  if (named_variable) return key_in(*named_variable);
  std::string key = key_in("OPENAI_API_KEY");
  if (key.empty()) return key;
  const Url own = parse_url(environment("OPENAI_BASE_URL").value_or("https://api.openai.com"), "OPENAI_BASE_URL");
  if (endpoint.origin == own.origin && endpoint.may_carry_key()) return key;
  note("OPENAI_API_KEY is not sent to {}, which is {}", endpoint.origin,
       endpoint.may_carry_key() ? "another service; --key-variable NAME sends a key" : "plain HTTP");
  return "";
}

std::string hub_key(const Url& endpoint, const fs::path& saved_login) {
  if (!endpoint.may_carry_key()) return "";
  if (environment("HF_TOKEN")) return key_in("HF_TOKEN");
  const bool is_the_hub = endpoint.origin == parse_url(kHub, "the hub").origin;
  return is_the_hub && fs::is_regular_file(saved_login) ? std::string(trim(read_text(saved_login))) : "";
}

}  // namespace miva
