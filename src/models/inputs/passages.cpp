#include "models/inputs/passages.h"

#include <algorithm>
#include <cmath>

#include "models/inputs/legibility.h"
#include "models/inputs/packing.h"

namespace miva {
namespace {

int shown_seat(const Passage& passage, int seat) {
  return passage.seat_order.empty() ? seat % kSeats : passage.seat_order[seat % kSeats];
}

TokenText line_text(const Passage& passage, size_t at, const ModelOptions& options, const Tokenizer& tokenizer) {
  TokenText text;
  const auto open = [&] {
    if (const auto opening = tokenizer.opening()) text.ids.push_back(*opening);
  };
  const auto say = [&](int seat, std::span<const int> ids) {
    text.ids.push_back(seat_token(shown_seat(passage, seat)));
    for (const int id : ids) text.ids.push_back(id < 0 ? seat_token(shown_seat(passage, token_seat(id))) : id);
    text.ids.push_back(tokenizer.closing());
  };
  open();
  const LineTokens& line = passage.game->tokens[at];
  // "Yeah." means nothing without the question before it.
  const bool is_short = std::cmp_less_equal(line.ids.size(), options.short_line_tokens);
  if (is_short && at > 0 && options.context_tokens > 0) {
    const LineTokens& before = passage.game->tokens[at - 1];
    say(before.seat, std::span(before.ids).last(std::min<size_t>(before.ids.size(), options.context_tokens)));
  }
  text.context = text.ids.size();
  for (std::span rest(line.ids);;) {
    const size_t count = std::min<size_t>(rest.size(), options.line_tokens);
    say(line.seat, rest.first(count));
    rest = rest.subspan(count);
    if (rest.empty()) return text;
    text.later_parts.push_back(text.ids.size());
    open();
  }
}

// `number` is the modality's place among the model's.
ModalityInput modality_input(std::span<const Passage> passages, const Modality& modality, size_t number) {
  std::vector<float> values;
  std::vector<uint8_t> present;
  for (const Passage& passage : passages) {
    const bool is_wanted = !passage.left_out.contains(modality.name);
    for (size_t at = passage.begin; at < passage.end; ++at) {
      const FeatureValues& line = passage.game->facts[at].modalities[number];
      const bool is_present = is_wanted && !line.empty();
      if (is_present) std::ranges::copy(line.read(), std::back_inserter(values));
      present.push_back(is_present ? 1 : 0);
      values.resize(present.size() * modality.width);
    }
  }
  return {at::tensor(values).view({std::ssize(present), modality.width}),
          modality.optional ? at::tensor(present).to(at::kBool) : at::Tensor()};
}

Phrases phrase_inputs(std::span<const Passage> passages) {
  std::vector<int64_t> bins;
  std::vector<int64_t> lines;
  std::vector<float> shares;
  for (int64_t number = 0; const Passage& passage : passages) {
    for (size_t at = passage.begin; at < passage.end; ++at, ++number) {
      const std::vector<int>& phrases = passage.game->facts[at].phrases;
      bins.insert(bins.end(), phrases.begin(), phrases.end());
      lines.resize(bins.size(), number);
      shares.resize(bins.size(), 1 / std::sqrt(static_cast<float>(phrases.size())));
    }
  }
  return {at::tensor(bins), at::tensor(lines), at::tensor(shares)};
}

std::array<bool, kRelations> relations_of(const GameLines& game, size_t line, size_t earlier) {
  const int speaker = game.tokens[line].seat;
  const int earlier_speaker = game.tokens[earlier].seat;
  return {speaker == earlier_speaker, has(game.facts[earlier].mentions, speaker),
          has(game.facts[line].mentions, earlier_speaker)};
}

HistoryInputs history_inputs(std::span<const Passage> passages, int64_t window) {
  std::vector<uint8_t> visible;
  std::vector<float> relations;
  std::vector<int64_t> passage_lines;
  for (const Passage& passage : passages) {
    passage_lines.push_back(static_cast<int64_t>(passage.end - passage.begin));
    const size_t first = passage.continues ? 0 : passage.begin;
    for (size_t at = passage.begin; at < passage.end; ++at) {
      for (size_t back = window; back-- > 0;) {
        const bool is_visible = at >= first + back;
        visible.push_back(is_visible ? 1 : 0);
        if (is_visible) std::ranges::copy(relations_of(*passage.game, at, at - back), std::back_inserter(relations));
        relations.resize(visible.size() * kRelations);
      }
    }
  }
  return {at::tensor(visible).view({-1, window}).to(at::kBool), at::tensor(relations).view({-1, window, kRelations}),
          passage_lines};
}

}  // namespace

GameLines game_lines(const Game& game, const Model& model) {
  const ModelSpec& spec = model.spec;
  refuse_illegible(game, spec.schema, *model.tokenizer);
  const Roster roster = roster_for(game.table, spec);
  Seating seating(roster, spec.schema);
  StateTracker tracker(spec, roster, spec.options.track == Track::kOracle ? std::optional<Oracle>(game) : std::nullopt);
  GameLines lines;
  for (const Line& line : game.table.lines) {
    const SeatedLine seated = seating.add(line);
    lines.tokens.push_back(tokenize_line(seated, *model.tokenizer, spec.schema.text_version));
    lines.facts.push_back(tracker.add(line, seated, seating));
  }
  return lines;
}

TextInputs make_text_inputs(std::span<const Passage> passages, const Model& model, bool one_row) {
  std::vector<TokenText> texts;
  std::vector<int64_t> seats;
  for (const Passage& passage : passages) {
    for (size_t at = passage.begin; at < passage.end; ++at) {
      texts.push_back(line_text(passage, at, model.spec.options, *model.tokenizer));
      seats.push_back(shown_seat(passage, passage.game->tokens[at].seat));
    }
  }
  return {.tokens = pack(texts, one_row),
          .seats = at::tensor(seats),
          .vectors = model.line_vectors ? model.line_vectors->of(texts) : at::Tensor()};
}

JudgeInputs make_judge_inputs(std::span<const Passage> passages, const ModelSpec& spec) {
  JudgeInputs inputs{.phrases = phrase_inputs(passages), .history = history_inputs(passages, spec.options.window)};
  for (size_t number = 0; number < spec.modalities.size(); ++number)
    inputs.modalities[spec.modalities[number].name] = modality_input(passages, spec.modalities[number], number);
  return inputs;
}

Inputs make_inputs(std::span<const Passage> passages, const Model& model) {
  return {make_text_inputs(passages, model), make_judge_inputs(passages, model.spec)};
}

}  // namespace miva
