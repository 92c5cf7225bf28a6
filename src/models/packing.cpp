#include "models/packing.h"

#include <ATen/ops/tensor.h>

#include <algorithm>

namespace miva {

Packing pack(const std::vector<TokenText>& texts, bool one_row) {
  constexpr size_t kUsualRow = 64;
  constexpr ptrdiff_t kOpenRows = 64;  // so that the search stays linear in the texts
  size_t longest = 0;
  size_t total = 0;
  for (const TokenText& text : texts) {
    longest = std::max(longest, text.ids.size());
    total += text.ids.size();
  }
  // Rounded, because each new shape makes LibTorch compile and keep new kernels.
  const auto rounded = [](size_t length) { return (length + 31) / 32 * 32; };
  const size_t row_length =
      one_row && total > kUsualRow ? rounded(total) : std::min(total, std::max(kUsualRow, rounded(longest)));

  std::vector<size_t> filled;
  std::vector<int64_t> ids;
  std::vector<int64_t> positions;
  std::vector<int64_t> numbers;
  std::vector<float> pooling;
  for (size_t number = 0; number < texts.size(); ++number) {
    const TokenText& text = texts[number];
    const auto has_room = [&](size_t used) { return used + text.ids.size() <= row_length; };
    const auto open = filled.end() - std::min(std::ssize(filled), kOpenRows);
    const size_t row = std::find_if(open, filled.end(), has_room) - filled.begin();
    if (row == filled.size()) {
      filled.push_back(0);
      const size_t size = filled.size() * row_length;
      ids.resize(size);
      positions.resize(size);
      numbers.resize(size, -1);
      pooling.resize(size);
    }
    for (size_t i = 0; i < text.ids.size(); ++i) {
      const size_t slot = (row * row_length) + filled[row]++;
      ids[slot] = text.ids[i];
      positions[slot] = static_cast<int64_t>(i);
      numbers[slot] = static_cast<int64_t>(number);
      pooling[slot] = i < text.context ? 0 : 1 / static_cast<float>(text.ids.size() - text.context);
    }
  }
  const auto rows = [&](const auto& values) { return at::tensor(values).view({-1, static_cast<int64_t>(row_length)}); };
  return {{rows(ids), rows(positions), rows(numbers)}, rows(pooling)};
}

}  // namespace miva
