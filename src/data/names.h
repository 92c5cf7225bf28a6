#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/schema.h"

namespace miva {

// A stretch of a line: either text, or a name.
struct Mention {
  std::string text;
  std::string person;  // whose name it is, if it is one
};

// Finds the names that it has been taught in lines of talk. docs/your-own-game.md has the rules.
class NameFinder {
 public:
  explicit NameFinder(const Schema& schema) : schema_(&schema) {}

  void learn(std::string_view spelling, const std::string& person);
  std::vector<Mention> find(std::string_view line) const;  // the whole line, in order

 private:
  struct Name {
    std::string spelling;
    std::string folded;
    std::string person;     // empty for a short form that several people have
    bool is_short = false;  // "Odile" for Odile Marsh, or "Zoe" for Zoë
    bool is_role = false;   // Hunter
  };
  struct FoldedLine;

  void add(std::string_view spelling, const std::string& person, bool is_short);
  const Name* name_at(const FoldedLine& line, size_t character) const;

  const Schema* schema_;
  std::vector<Name> names_;  // longest first
};

}  // namespace miva
