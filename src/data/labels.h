#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/game.h"
#include "data/schema.h"

namespace miva {

constexpr const char* kNoStrategy = "No Strategy";

// The class that a common word stands for, such as "T", "honest", "lie" or "bluff".
std::optional<int> usual_class(std::string_view word);
bool is_near_usual_class(std::string_view word);  // as a misspelling would be
bool is_unlabelled(std::string_view cell);

// A class by its name, its initial or a common word for it, in any case. An empty cell and UNKNOWN are no label.
// `what` starts the error, as in "game3.csv, row 41: Truthfulness".
std::optional<int> parse_veracity(std::string_view cell, const Schema& schema, const std::string& what);

// Names joined by commas or semicolons. An empty cell is no label, unlike "No Strategy".
std::optional<Strategies> parse_strategies(std::string_view cell, const Schema& schema, const std::string& what);

std::string format_veracity(std::optional<int> veracity, const Schema& schema);
std::string format_strategies(const std::optional<Strategies>& strategies, const Schema& schema);

}  // namespace miva
