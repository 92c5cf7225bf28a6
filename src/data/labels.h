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
bool is_boolean(std::string_view word);  // "True", "f": these mean a lie or a truth by what their column is called

// An empty cell, or what programs write for one: NA, #N/A, NaN, null.
bool is_missing(std::string_view cell);
bool is_unlabelled(std::string_view cell);  // that, or UNKNOWN

// A class by its name, its initial or a common word for it, in any case.
// `what` starts the error, as in "game3.csv, row 41: Truthfulness".
std::optional<int> parse_veracity(std::string_view cell, const Schema& schema, const std::string& what);

// The names in a cell: joined by commas, semicolons, bars or line breaks, or as Python, R or Label Studio write a list.
// "No Strategy", "None" and [] have none.
std::vector<std::string> strategy_names(std::string_view cell);

// An unlabelled cell gives nothing, unlike one with no names.
std::optional<Strategies> parse_strategies(std::string_view cell, const Schema& schema, const std::string& what);

std::string format_veracity(std::optional<int> veracity, const Schema& schema);
std::string format_strategies(const std::optional<Strategies>& strategies, const Schema& schema);

}  // namespace miva
