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

// `slots` fills "$role", "$name" and "$other".
std::string fill_slots(std::string text, const std::map<std::string, std::string>& slots);

// One of the many ways to say it.
std::string phrase(Move move, const std::map<std::string, std::string>& slots, Random& random);

}  // namespace miva
