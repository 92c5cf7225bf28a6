#pragma once

#include "eval/predictions.h"
#include "llm/chat.h"
#include "llm/prompts.h"

namespace miva {

void require_records(const std::vector<Game>& games);  // refuses a game without players and their dealt cards

std::vector<std::string> unknown_targets(const Game& game);  // that its night actions name

// What each player knew in the morning, in words. It follows the roster.
std::vector<std::string> tell_knowledge(const Game& game);

size_t count_annotation_calls(const std::vector<Game>& games);

// A label and an explanation for each line, from a model that is told what each player knew.
std::vector<Prediction> annotate_with_llm(const std::vector<Game>& games, const Prompts& prompts, Chat& chat);

// For each line, the class that the rules engine gives its claims, if it finds any that the speaker could check.
std::vector<std::optional<int>> classes_by_rules(const Game& game);

// Writes a corpus folder that is marked as labelled by `labeller`, with a list of the labels that conflict with the
// rules. Returns what a user should be told.
std::string write_annotations(const std::vector<Game>& games, const std::vector<Prediction>& labels,
                              const std::string& labeller, bool simulated, const fs::path& folder);

}  // namespace miva
