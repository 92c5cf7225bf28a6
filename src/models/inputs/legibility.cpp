#include "models/inputs/legibility.h"

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"

namespace miva {

void Legibility::add(const SeatedLine& line, const Tokenizer& tokenizer) {
  for (const Segment& segment : line.segments) {
    letters_ += count_letters(segment.text);
    unknown_ += tokenizer.count_unknown_letters(segment.text);
  }
}

void Legibility::refuse_if_mostly_unknown(const std::string& place) const {
  if (2 * unknown_ <= letters_) return;
  refuse(
      "{}: this model's tokenizer does not know {}% of the game's letters. Train a model for that language, without "
      "--init and with --set encoder.name=FacebookAI/xlm-roberta-base",
      place, 100 * unknown_ / std::max(unknown_, letters_));
}

void refuse_illegible(const Game& game, const Schema& schema, const Tokenizer& tokenizer) {
  Seating seating(roster_of(game.table), schema);
  Legibility legibility;
  for (const Line& line : game.table.lines) legibility.add(seating.add(line), tokenizer);
  legibility.refuse_if_mostly_unknown(fmt::format("{}, game {}", game.source, game.id));
}

}  // namespace miva
