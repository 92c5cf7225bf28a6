#include "data/claim.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "data/schema.h"

namespace miva {
namespace {

// In the order of `ClaimKind`.
constexpr std::array<ClaimForm, kClaimKinds> kClaimForms = {{{"dealt", 0, true},
                                                             {"denies", 0, true},
                                                             {"holds", 0, true},
                                                             {"robbed", 1, false},
                                                             {"swapped", 2, false},
                                                             {"saw", 1, true},
                                                             {"names", 1, true},
                                                             {"insists", 0, false},
                                                             {"retracts", 0, false},
                                                             {"backs", 1, false},
                                                             {"doubts", 1, false}}};

ClaimKind claim_kind_named(std::string_view word, const std::string& place) {
  std::vector<std::string> words;
  std::ranges::transform(kClaimForms, std::back_inserter(words), &ClaimForm::word);
  const auto found = std::ranges::find(words, lower(word));
  if (found == words.end()) refuse("{}: {} is no kind of claim; expected {}", place, quote(word), one_of(words));
  return static_cast<ClaimKind>(found - words.begin());
}

std::optional<int> claimed_role(std::string_view word, const Schema& schema, const std::string& place) {
  if (const auto role = schema.role_named(replace_all(word, "_", " "))) return role;
  if (word == "?" || lower(word) == "other" || lower(word) == "good") return std::nullopt;
  std::vector<std::string> known;
  std::ranges::transform(schema.roles, std::back_inserter(known), &Role::name);
  known.insert(known.end(), {"Other", "Good", "?"});
  refuse("{}: {} is no role; expected {}", place, quote(word), one_of(known));
}

}  // namespace

const ClaimForm& form_of(ClaimKind kind) { return kClaimForms.at(static_cast<size_t>(kind)); }

bool Claim::is_likely() const {
  constexpr float kLikely = 0.4F;  // F1 is highest at a threshold of half itself
  return probability >= kLikely;
}

WrittenClaim parse_claim(std::string_view text, const Schema& schema, const std::string& place) {
  const bool is_hedged = trim(text).starts_with('~');
  const std::string unquoted = replace_all(trim(text).substr(is_hedged ? 1 : 0), "\"", "");
  std::vector<std::string_view> words = split(unquoted, " ");
  std::erase(words, "");
  WrittenClaim written{{.kind = claim_kind_named(words.empty() ? "" : words[0], place), .is_hedged = is_hedged}};
  const auto& [word, people, has_role] = form_of(written.claim.kind);
  if (words.size() != 1 + people + (has_role ? 1 : 0)) {
    refuse("{}: cannot read {}; write it as \"{}{}{}{}\", with _ for a space in a name", place, quote(text), word,
           people > 0 ? " WHO" : "", people > 1 ? " WHO" : "", has_role ? " ROLE" : "");
  }
  if (has_role) written.claim.role = claimed_role(words.back(), schema, place);
  for (size_t i = 1; i <= people; ++i) {
    if (words[i] == "centre" || words[i] == "center" || words[i] == "middle") {
      written.claim.of_centre = true;
    } else if (words[i] != "?") {
      (i == 1 ? written.about : written.other) = replace_all(words[i], "_", " ");
    }
  }
  return written;
}

std::string format_claim(const WrittenClaim& written, const Schema& schema) {
  const Claim& claim = written.claim;
  const ClaimForm& form = form_of(claim.kind);
  std::string text = fmt::format("{}{}", claim.is_hedged ? "~" : "", form.word);
  const auto add = [&](const std::string& name, const char* if_open) {
    text += " " + (name.empty() ? if_open : replace_all(name, " ", "_"));
  };
  if (form.people > 0) add(written.about, claim.of_centre ? "centre" : "?");
  if (form.people > 1) add(written.other, claim.of_centre ? "centre" : "?");
  if (form.has_role) add(claim.role ? schema.roles[*claim.role].name : "", "?");
  return text;
}

}  // namespace miva
