#pragma once

#include <map>
#include <string>

#include "base/random.h"

namespace miva {

// What a simulated player can do with a line.
enum class Move : unsigned char {
  kChat,
  kClaimRole,
  kNameRole,  // a short answer to kAskRole
  kRetract,
  kReportLook,
  kReportTheft,
  kReportSwap,
  kReportCentre,
  kReportMorning,
  kAskRole,
  kAskIfRole,
  kAskOpen,
  kYes,
  kNo,
  kSuspect,
  kChallenge,
  kDenyWolf,
  kPlead,
  kCallVote,
};

// One of the many ways to say it. `slots` fills "$role", "$name" and "$other".
std::string phrase(Move move, const std::map<std::string, std::string>& slots, Random& random);

}  // namespace miva
