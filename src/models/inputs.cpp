#include "models/inputs.h"

#include <ATen/ops/tensor.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "models/encoders/packing.h"

namespace miva {
namespace {

int shown_seat(const Passage& passage, int seat) {
  return passage.seat_order.empty() ? seat % kSeats : passage.seat_order[seat % kSeats];
}

TokenText line_text(const Passage& passage, size_t at, const ModelOptions& options, const Tokenizer& tokenizer) {
  TokenText text;
  const auto say = [&](int seat, std::span<const int> tokens) {
    text.ids.push_back(seat_token(shown_seat(passage, seat)));
    for (const int token : tokens)
      text.ids.push_back(token < 0 ? seat_token(shown_seat(passage, token_seat(token))) : token);
    text.ids.push_back(tokenizer.closing());
  };
  if (const auto opening = tokenizer.opening()) text.ids.push_back(*opening);
  const HeardLine& line = passage.game[at];
  // "Yeah." means nothing without the question before it.
  if (at > 0 && options.context_tokens > 0 && std::cmp_less_equal(line.tokens.size(), options.short_line_tokens)) {
    const HeardLine& before = passage.game[at - 1];
    say(before.seat, std::span(before.tokens).last(std::min<size_t>(before.tokens.size(), options.context_tokens)));
  }
  text.context = text.ids.size();
  for (std::span rest(line.tokens);;) {
    const size_t count = std::min<size_t>(rest.size(), options.line_tokens);
    say(line.seat, rest.first(count));
    rest = rest.subspan(count);
    if (rest.empty()) return text;
    text.later_parts.push_back(text.ids.size());
    if (const auto opening = tokenizer.opening()) text.ids.push_back(*opening);
  }
}

// Empty if none was measured.
std::vector<float> centred(const std::vector<double>& numbers, const std::vector<double>& centres) {
  if (std::ranges::all_of(numbers, [](double value) { return std::isnan(value); })) return {};
  std::vector<float> values(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i)
    values[i] = static_cast<float>(numbers[i] - (i < centres.size() ? centres[i] : 0));
  return values;
}

class MaskedRows {
 public:
  MaskedRows(const char* name, int width) : name_(name), width_(width) {}

  void add(const std::vector<float>& values, bool wanted) {
    const bool present = wanted && !values.empty();
    if (present) check_width(name_, values.size(), width_);
    if (present) values_.insert(values_.end(), values.begin(), values.end());
    present_.push_back(present ? 1 : 0);
    values_.resize(present_.size() * width_);
  }

  Masked tensors() const {
    return {at::tensor(values_).view({std::ssize(present_), static_cast<int64_t>(width_)}),
            at::tensor(present_).to(at::kBool)};
  }

 private:
  const char* name_;
  size_t width_;
  std::vector<float> values_;
  std::vector<uint8_t> present_;
};

Reach make_reach(std::span<const Passage> passages, int64_t window) {
  std::vector<uint8_t> visible;
  std::vector<float> relations;
  const auto names = [](const HeardLine& line, int seat) {
    return std::ranges::find(line.mentions, seat) != line.mentions.end();
  };
  for (const Passage& passage : passages) {
    const size_t first = passage.continues ? 0 : passage.begin;
    for (size_t at = passage.begin; at < passage.end; ++at) {
      const HeardLine& line = passage.game[at];
      for (size_t back = window; back-- > 0;) {
        const bool seen = at >= first + back;
        const HeardLine& earlier = passage.game[seen ? at - back : at];
        visible.push_back(seen ? 1 : 0);
        for (const bool related : {earlier.seat == line.seat, names(earlier, line.seat), names(line, earlier.seat)}) {
          relations.push_back(seen && related ? 1 : 0);
        }
      }
    }
  }
  return {at::tensor(visible).view({-1, window}).to(at::kBool), at::tensor(relations).view({-1, window, kRelations})};
}

}  // namespace

void check_width(const char* modality, size_t given, size_t trained) {
  if (given == 0 || given == trained) return;
  if (trained == 0) refuse("this model was trained without {} features; leave them out, or train with them", modality);
  refuse("this model was trained on {} {} features and is given {}; extract them with its settings", trained, modality,
         given);
}

Inputs make_inputs(std::span<const Passage> passages, const Model& model, bool one_row) {
  const ModelSpec& spec = model.spec;
  std::vector<TokenText> texts;
  std::vector<int64_t> seats;
  std::vector<float> state;
  std::vector<int64_t> phrases;
  std::vector<int64_t> phrase_lines;
  std::vector<float> phrase_shares;
  MaskedRows clock("clock", kClockWidth);
  MaskedRows face("face", spec.modalities.face_width);
  MaskedRows body("body", spec.modalities.body_width);
  MaskedRows numbers("numeric", spec.modalities.numbers_width);
  for (const Passage& passage : passages) {
    for (size_t at = passage.begin; at < passage.end; ++at) {
      const HeardLine& line = passage.game[at];
      texts.push_back(line_text(passage, at, spec.options, model.tokenizer));
      seats.push_back(shown_seat(passage, line.seat));
      state.insert(state.end(), line.state.begin(), line.state.end());
      phrases.insert(phrases.end(), line.phrases.begin(), line.phrases.end());
      phrase_lines.resize(phrases.size(), std::ssize(seats) - 1);
      phrase_shares.resize(phrases.size(), 1 / std::sqrt(static_cast<float>(line.phrases.size())));
      clock.add(line.clock, passage.clock && spec.modalities.clock);
      face.add(line.face.read(), passage.face);
      body.add(line.body.read(), passage.body);
      numbers.add(centred(line.numbers, spec.number_centres), passage.numbers && spec.modalities.numbers_width > 0);
    }
  }
  const Packing packing = pack(texts, one_row);
  return {.text = packing.text,
          .pooling = packing.pooling,
          .seats = at::tensor(seats),
          .state = at::tensor(state).view({std::ssize(seats), -1}),
          .phrases = {at::tensor(phrases), at::tensor(phrase_lines), at::tensor(phrase_shares)},
          .clock = clock.tensors(),
          .face = face.tensors(),
          .body = body.tensors(),
          .numbers = numbers.tensors(),
          .reach = make_reach(passages, spec.options.window),
          .vectors = model.line_vectors ? model.line_vectors->of(texts) : at::Tensor()};
}

}  // namespace miva
