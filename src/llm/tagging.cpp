#include "llm/tagging.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "data/seating.h"

namespace miva {
namespace {

constexpr size_t kLinesBefore = 40;  // which settle "you" and "he", and keep a game's cost linear

WrittenClaims read_claims(const ChatReply& reply, const Table& table, const Schema& schema) {
  const Json texts = find_answer(reply.text, "claims").value_or(Json::object()).value("claims", Json());
  if (!texts.is_array() || !std::ranges::all_of(texts, &Json::is_string)) refuse("{}", why_unanswered(reply));
  WrittenClaims claims;
  for (const Json& text : texts) claims.push_back(parse_claim_at(table, text.get<std::string>(), schema, "unparsable"));
  return claims;
}

}  // namespace

TaggedGame ask_for_claims(const Table& table, const Schema& schema, const Prompts& prompts, Chat& chat) {
  std::vector<std::string> roles;
  std::ranges::transform(schema.roles, std::back_inserter(roles), &Role::name);
  std::vector<std::string> players;
  std::ranges::transform(roster_of(table).players, std::back_inserter(players), in_quotes);
  const std::string system =
      prompts.fill("tagger", {{"rules", prompts.fill("rules")}, {"roles", fmt::format("{}", fmt::join(roles, ", "))}});
  const auto question = [&](size_t line) {
    std::string history = line == 0 ? "(none)" : "";
    for (size_t at = line - std::min(line, kLinesBefore); at < line; ++at)
      history += prompt_line(table.lines[at]) + "\n";
    return Question{system, prompts.fill("tag", {{"players", fmt::format("{}", fmt::join(players, ", "))},
                                                 {"history", std::string(trim(history))},
                                                 {"line", prompt_line(table.lines[line])}})};
  };
  TaggedGame tagged;
  for (const ChatReply& reply : chat.ask(table.lines.size(), question)) {
    auto& claims = tagged.claims.emplace_back();
    try {
      claims = read_claims(reply, table, schema);
    } catch (const InputError& error) {
      tagged.errors.push_back(fmt::format("line {}, {}", tagged.claims.size(), error.what()));
    }
  }
  return tagged;
}

}  // namespace miva
