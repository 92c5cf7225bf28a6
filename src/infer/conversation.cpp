#include "infer/conversation.h"

#include "base/error.h"
#include "data/labels.h"

namespace miva {
namespace {

Roster checked_roster(const Roster& roster) {
  check_roster(roster, "the players");
  return roster;
}

}  // namespace

Conversation::Conversation(const Predictor& predictor, const Roster& roster)
    : spec_(&predictor.spec()), live_(predictor, checked_roster(roster)) {}

NamedVerdict Conversation::add(const Line& line, const std::map<std::string, double>& numbers) {
  const Verdict heard = live_.add_unchecked(line, numbers, fmt::format("line {}", lines_ + 1));
  ++lines_;
  const Schema& schema = spec_->schema;
  const Label label = decide(heard, spec_->thresholds);
  NamedVerdict verdict{.veracity = format_veracity(label.veracity, schema), .reasoning = heard.reasoning};
  for (size_t i = 0; const double probability : calibrated(heard, spec_->thresholds.calibration))
    verdict.probabilities.emplace_back(schema.classes[i++], probability);
  const Strategies used = label.strategies.value_or(Strategies());
  for (size_t i = 0; i < used.size(); ++i) {
    if (used[i]) verdict.strategies.push_back(schema.strategies[i]);
  }
  return verdict;
}

}  // namespace miva
