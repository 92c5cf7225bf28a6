#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "data/formats/sheet.h"

namespace miva {

// What the formats without a header have in common.

struct TextLine {
  int number = 0;  // from 1, with any line ending
  std::string_view text;
  bool follows_blank = false;  // or is the first
  bool is_indented = false;
};

std::vector<TextLine> text_lines(std::string_view text);  // trimmed, and without the blank ones

struct Turn {
  int number = 0;       // of its first line
  std::string speaker;  // empty if the file names nobody
  std::string text;
  std::string start;
  std::string end;
  std::string channel;

  void go_on(std::string_view more);
};

// "Ana: Hello.", "[Ana]: Hello." or "<Ana> Hello." What is taken for the speaker may be a sentence's first half.
std::optional<Turn> split_speaker(std::string_view line);

bool looks_like_name(std::string_view words);

// Which of the speakers that `split_speaker` found in a file are people: those that recur, or look like its other
// names.
std::set<std::string> real_speakers(const std::vector<std::string>& found);

std::string name_places(const char* unit, std::vector<int> numbers);  // "lines 3, 8 and 40 more"

// Leaves out the turns of nobody, with a note. Refuses a file in which those are most.
Sheet turn_sheet(const TextFile& file, const std::vector<Turn>& turns, const char* unit = "line");

}  // namespace miva
