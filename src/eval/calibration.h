#pragma once

#include <vector>

#include "data/verdict.h"

namespace miva {

// Platt scaling of P(claim) and of P(lie | claim), each fitted by maximum likelihood. It keeps the order of lie scores.
Calibration fit_calibration(const Labels& gold, const std::vector<Verdict>& verdicts);

}  // namespace miva
