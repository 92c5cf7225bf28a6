#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/game.h"
#include "data/schema.h"

namespace miva {

constexpr const char* kNoStrategy = "No Strategy";

// A class by its name or initial, in any case. An empty cell and UNKNOWN are no label.
// `what` starts the error, as in "game3.csv, row 41: Truthfulness".
std::optional<int> parse_veracity(std::string_view cell, const Schema& schema, const std::string& what);

// Names joined by commas or semicolons. An empty cell is no label, unlike "No Strategy".
std::optional<Strategies> parse_strategies(std::string_view cell, const Schema& schema, const std::string& what);

std::string format_veracity(std::optional<int> veracity, const Schema& schema);
std::string format_strategies(const std::optional<Strategies>& strategies, const Schema& schema);

}  // namespace miva
