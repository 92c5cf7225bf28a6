#include "eval/published.h"

#include <array>

namespace miva {
namespace {

constexpr std::array kColumns = {"strategy.f1_identity_declaration",
                                 "strategy.f1_accusation",
                                 "strategy.f1_defense",
                                 "strategy.f1_evidence",
                                 "strategy.f1_interrogation",
                                 "strategy.f1_call_for_action",
                                 "strategy.avg_f1",
                                 "strategy.joint_accuracy",
                                 "veracity.accuracy",
                                 "veracity.binary_accuracy",
                                 "veracity.macro_precision",
                                 "veracity.macro_recall",
                                 "veracity.macro_f1"};

struct Published {
  std::string_view corpus;
  std::string_view model;
  std::array<double, kColumns.size()> values;
};

// Tables 2 and 3 of Kang et al., arXiv 2510.27195.
constexpr std::array<Published, 12> kPublished{{
    {"Ego4D", "GPT-4o-mini", {84.4, 45.1, 22.2, 49.0, 72.0, 51.0, 53.9, 62.9, 66.3, 39.4, 43.6, 47.3, 44.5}},
    {"Ego4D", "GPT-4o", {67.5, 47.6, 29.9, 61.7, 82.3, 65.0, 59.0, 63.2, 74.0, 27.6, 52.7, 52.5, 51.2}},
    {"Ego4D", "GPT5-nano", {74.6, 40.0, 36.5, 60.7, 81.0, 50.7, 57.3, 58.4, 67.9, 14.2, 39.1, 37.9, 38.1}},
    {"Ego4D", "Gemini-2.5-pro", {68.0, 45.6, 34.3, 66.3, 84.1, 52.6, 58.5, 54.0, 68.6, 26.0, 43.2, 46.3, 44.2}},
    {"Ego4D", "Deepseek-v3", {82.4, 47.6, 29.0, 58.2, 83.5, 57.1, 59.6, 62.8, 71.5, 7.9, 41.5, 35.8, 35.7}},
    {"Ego4D", "Claude-3.5-haiku", {71.6, 44.4, 36.0, 50.6, 76.5, 45.4, 54.1, 46.6, 71.7, 4.7, 42.0, 35.6, 35.2}},
    {"YouTube", "GPT-4o-mini", {79.1, 59.1, 34.0, 50.8, 67.4, 62.6, 58.8, 55.1, 62.5, 37.4, 50.7, 50.4, 50.5}},
    {"YouTube", "GPT-4o", {65.1, 57.8, 32.7, 56.2, 73.8, 66.0, 58.6, 52.5, 64.4, 15.0, 48.1, 41.7, 42.1}},
    {"YouTube", "GPT5-nano", {76.2, 57.0, 45.5, 58.2, 80.5, 68.0, 64.2, 55.2, 60.7, 14.3, 42.7, 38.5, 38.6}},
    {"YouTube", "Gemini-2.5-pro", {71.2, 59.8, 51.1, 54.8, 78.9, 65.5, 63.5, 49.0, 65.6, 27.9, 54.6, 49.6, 50.7}},
    {"YouTube", "Deepseek-v3", {78.1, 59.3, 42.7, 60.3, 72.5, 70.2, 63.9, 56.0, 62.9, 5.4, 59.3, 37.3, 35.6}},
    {"YouTube", "Claude-3.5-haiku", {71.3, 58.6, 49.7, 51.2, 70.7, 56.6, 59.7, 46.8, 61.9, 2.7, 49.2, 35.3, 32.1}},
}};

}  // namespace

std::vector<System> published_systems(std::string_view corpus) {
  std::vector<System> systems;
  for (const Published& row : kPublished) {
    if (row.corpus != corpus) continue;
    System system{.name = std::string(row.model), .rule = "zero-shot", .sees = "published"};
    for (size_t i = 0; i < kColumns.size(); ++i) system.summary.figures[kColumns[i]].mean = row.values[i];
    systems.push_back(std::move(system));
  }
  return systems;
}

}  // namespace miva
