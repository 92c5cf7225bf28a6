#include "models/inputs/packing.h"

#include <ATen/ops/tensor.h>

#include <algorithm>

namespace miva {
namespace {

struct TextPart {
  size_t number;  // of its text
  size_t begin;
  size_t end;
  size_t room;  // with a token of padding before the next part, since fused attention spans a run of one number
};

std::vector<TextPart> parts_of(const std::vector<TokenText>& texts) {
  std::vector<TextPart> parts;
  for (size_t number = 0; number < texts.size(); ++number) {
    size_t begin = 0;
    for (const size_t end : texts[number].later_parts) {
      parts.push_back({number, begin, end, end - begin + 1});
      begin = end;
    }
    parts.push_back({number, begin, texts[number].ids.size(), texts[number].ids.size() - begin});
  }
  return parts;
}

}  // namespace

PackedText pack(const std::vector<TokenText>& texts, bool one_row) {
  constexpr size_t kUsualRow = 64;
  constexpr ptrdiff_t kOpenRows = 64;  // so that the search stays linear in the texts
  size_t longest = 0;
  size_t total = 0;
  const std::vector<TextPart> parts = parts_of(texts);
  for (const TextPart& part : parts) {
    longest = std::max(longest, part.room);
    total += part.room;
  }
  // Rounded, because each new shape makes LibTorch compile and keep new kernels.
  constexpr size_t kLengthStep = 32;
  const auto rounded = [](size_t length) { return (length + kLengthStep - 1) / kLengthStep * kLengthStep; };
  size_t row_length = std::min(total, std::max(kUsualRow, rounded(longest)));
  if (one_row && total > kUsualRow) row_length = rounded(total);

  std::vector<size_t> filled;
  std::vector<int64_t> ids;
  std::vector<int64_t> positions;
  std::vector<int64_t> numbers;
  std::vector<float> shares;
  for (size_t row = 0; const auto& [number, begin, end, room] : parts) {
    const TokenText& text = texts[number];
    const auto has_room = [&](size_t used) { return used + room <= row_length; };
    auto open = filled.end() - std::min(std::ssize(filled), kOpenRows);
    if (begin > 0 && !one_row) open = std::max(open, filled.begin() + static_cast<ptrdiff_t>(row) + 1);
    row = std::find_if(open, filled.end(), has_room) - filled.begin();
    if (row == filled.size()) {
      filled.push_back(0);
      const size_t size = filled.size() * row_length;
      ids.resize(size);
      positions.resize(size);
      numbers.resize(size, -1);
      shares.resize(size);
    }
    for (size_t i = begin; i < end; ++i) {
      const size_t slot = (row * row_length) + filled[row] + (i - begin);
      ids[slot] = text.ids[i];
      positions[slot] = static_cast<int64_t>(i - begin);
      numbers[slot] = static_cast<int64_t>(number);
      shares[slot] = i < text.context ? 0 : 1 / static_cast<float>(text.ids.size() - text.context);
    }
    filled[row] += room;
  }
  const auto rows = [&](const auto& values) { return at::tensor(values).view({-1, static_cast<int64_t>(row_length)}); };
  return {rows(ids), rows(positions), rows(numbers), rows(shares)};
}

}  // namespace miva
