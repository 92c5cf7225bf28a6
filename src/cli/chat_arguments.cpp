#include "cli/chat_arguments.h"

namespace miva {

void ChatArguments::add_to(const Command& command) {
  command.option("--model", model, "The model's name at the endpoint");
  command.option("--endpoint", endpoint, "An OpenAI-compatible base URL (or OPENAI_BASE_URL); there is no default");
  command.option(
      "--key-variable", key_variable,
      "The environment variable that holds the key (OPENAI_API_KEY needs no naming for OpenAI or OPENAI_BASE_URL)");
  command.flag("--dry-run", limits.dry_run, "Send nothing; show the prompts, the calls and rough tokens");
  command.option("--prompts", prompts, "A folder of prompts to use in place of ours");
  command.option("--cache", cache, "Where answers are kept (default: ~/.cache/miva/chat)");
  command.option("--jobs", limits.jobs, 1, 256, "Calls under way at once");
  command.option("--max-tokens", limits.max_tokens, 1, 1000000, "Of each answer, with its thinking");
  command.option("--retries", limits.retries, 0, 100, "After 429, 5xx or a broken connection");
  command.option("--timeout", limits.timeout, 1, 30000, "Seconds to wait for an answer");
  command.option("--extra", extra, R"(Further fields of each request, such as {"reasoning_effort": "low"})");
  for (const char* option : {"--endpoint", "--key-variable", "--dry-run", "--prompts", "--cache", "--jobs",
                             "--max-tokens", "--retries", "--timeout", "--extra"})
    command.needs(option, "--model");
}

ChatOptions ChatArguments::options() const {
  if (!model) refuse("name the model with --model NAME");
  ChatOptions options = limits;
  options.model = *model;
  options.endpoint = endpoint.value_or(environment("OPENAI_BASE_URL").value_or(""));
  options.key_variable = key_variable;
  if (key_variable && !options.dry_run && !environment(key_variable->c_str())) {
    refuse("--key-variable names a variable that is not set; give the variable's name, and not the key");
  }
  options.cache = cache.value_or("");
  options.extra = parse_json(extra.value_or("{}"), "--extra");
  if (!options.extra.is_object()) refuse("--extra must be a JSON object");
  for (const char* key : {"model", "messages", "max_tokens", "max_completion_tokens"}) {
    if (options.extra.contains(key)) refuse("--extra cannot set {}; use --model, --prompts or --max-tokens", key);
  }
  return options;
}

}  // namespace miva
