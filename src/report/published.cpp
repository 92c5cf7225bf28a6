#include "report/published.h"

#include <algorithm>
#include <array>
#include <span>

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

// A 0 stands for a figure that was not published.
constexpr std::array<double, kColumns.size()> veracity_only(const std::array<double, 5>& values) {
  std::array<double, kColumns.size()> all{};
  std::ranges::copy(values, all.end() - values.size());
  return all;
}

constexpr std::array<Published, 8> kByPicture{{
    {"Ego4D", "GPT-4o-mini, text only", kPublished[0].values},
    {"Ego4D", "GPT-4o-mini, 1 frame", {77.5, 49.4, 23.3, 46.3, 63.2, 46.8, 51.1, 55.1, 69.4, 38.6, 46.1, 48.9, 47.0}},
    {"Ego4D", "GPT-4o-mini, Face-CoT", veracity_only({74.3, 32.3, 47.9, 46.4, 47.1})},
    {"Ego4D", "GPT-4o-mini, Body-CoT", veracity_only({71.5, 37.8, 46.5, 48.3, 47.2})},
    {"YouTube", "GPT-4o-mini, text only", kPublished[6].values},
    {"YouTube", "GPT-4o-mini, 1 frame", veracity_only({63.2, 29.3, 49.2, 47.1, 47.9})},
    {"YouTube", "GPT-4o-mini, Face-CoT", veracity_only({67.2, 27.9, 53.3, 48.1, 49.7})},
    {"YouTube", "GPT-4o-mini, Body-CoT", veracity_only({64.7, 31.3, 51.8, 48.9, 50.0})},
}};

constexpr std::array<Published, 4> kByTime{{
    kByPicture[0],
    {"Ego4D",
     "GPT-4o-mini, no history",
     {81.1, 47.3, 22.7, 56.1, 77.6, 53.1, 56.3, 61.9, 72.2, 13.4, 46.4, 42.3, 42.1}},
    kByPicture[1],
    {"Ego4D", "GPT-4o-mini, 3 frames", {73.2, 46.6, 18.2, 44.4, 63.8, 50.3, 49.4, 55.3, 68.9, 35.4, 45.6, 48.7, 46.6}},
}};

std::vector<System> systems_on(std::string_view corpus, std::span<const Published> rows) {
  std::vector<System> systems;
  for (const Published& row : rows) {
    if (row.corpus != corpus) continue;
    System system{.name = std::string(row.model), .rule = "zero-shot", .sees = "published"};
    for (size_t i = 0; i < kColumns.size(); ++i) {
      if (row.values[i] > 0) system.summary.figures[kColumns[i]].mean = row.values[i];
    }
    systems.push_back(std::move(system));
  }
  return systems;
}

}  // namespace

std::vector<System> published_systems(std::string_view corpus) { return systems_on(corpus, kPublished); }
std::vector<System> published_by_picture(std::string_view corpus) { return systems_on(corpus, kByPicture); }
std::vector<System> published_by_time(std::string_view corpus) { return systems_on(corpus, kByTime); }

Grid published_counts(std::string_view corpus) {
  if (corpus == "Ego4D") {
    return {{"Identity Declaration", "53", "6.5%", "77.4%", "18.9%", "3.8%"},
            {"Evidence", "96", "11.7%", "57.3%", "11.5%", "31.3%"},
            {"Accusation", "89", "10.9%", "7.9%", "3.4%", "88.8%"},
            {"Interrogation", "124", "15.1%", "4.8%", "0.8%", "94.4%"},
            {"Defense", "98", "12.0%", "28.6%", "11.2%", "60.2%"},
            {"Call for Action", "52", "6.3%", "9.6%", "1.9%", "88.5%"},
            {"No Strategy", "430", "52.5%", "2.6%", "0.9%", "96.5%"}};
  }
  if (corpus != "YouTube") return {};
  return {{"Identity Declaration", "42", "7.7%", "71.4%", "28.6%", "0.0%"},
          {"Evidence", "60", "11.0%", "50.0%", "30.0%", "20.0%"},
          {"Accusation", "104", "19.2%", "19.2%", "12.5%", "68.3%"},
          {"Interrogation", "76", "14.0%", "3.9%", "2.6%", "93.4%"},
          {"Defense", "69", "12.7%", "36.2%", "13.0%", "50.7%"},
          {"Call for Action", "39", "7.2%", "2.6%", "5.1%", "92.3%"},
          {"No Strategy", "220", "40.5%", "7.3%", "2.7%", "90.0%"}};
}

}  // namespace miva
