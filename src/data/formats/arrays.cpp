#include "data/formats/arrays.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <ranges>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

template <class Stored>
Stored stored_at(const char* bytes) {
  Stored value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class Stored>
float stored_number(const char* bytes) {
  return static_cast<float>(stored_at<Stored>(bytes));
}

// One bit of sign, five of exponent and ten of fraction.
float half_number(const char* bytes) {
  constexpr int kFractions = 1 << 10;
  constexpr int kHighestExponent = 31;
  constexpr int kBias = 15 + 10;
  const int bits = stored_at<uint16_t>(bytes);
  const int exponent = (bits / kFractions) & kHighestExponent;
  if (exponent == kHighestExponent) return NAN;
  const int digits = (bits % kFractions) + (exponent > 0 ? kFractions : 0);
  const float size = std::ldexp(static_cast<float>(digits), std::max(1, exponent) - kBias);
  return bits > INT16_MAX ? -size : size;
}

// The upper half of a float32.
float bfloat_number(const char* bytes) { return std::bit_cast<float>(uint32_t{stored_at<uint16_t>(bytes)} << 16); }

[[noreturn]] void refuse_damaged_array(const fs::path& path) {
  refuse("{} is cut short or is not a NumPy file; get it again", path.string());
}

// The text after `key` in the header, which is a Python dictionary.
std::string_view value_after(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

std::string npy_type(std::string_view header, const fs::path& path) {
  for (const auto& [theirs, ours] : {std::pair{"'<f8'", "F64"},
                                     {"'<f4'", "F32"},
                                     {"'<f2'", "F16"},
                                     {"'<i8'", "I64"},
                                     {"'<i4'", "I32"},
                                     {"'<i2'", "I16"},
                                     {"'|i1'", "I8"},
                                     {"'|u1'", "U8"},
                                     {"'|b1'", "BOOL"}}) {
    if (value_after(header, "'descr'").starts_with(theirs)) return ours;
  }
  refuse("{} does not hold plain numbers; save it as np.asarray(x, np.float32)", path.string());
}

// The bytes of an array whose first axis runs fastest, with its last axis running fastest.
std::string in_c_order(const StoredTensor& array) {
  const size_t item = bytes_of_type(array.type);
  const size_t count = array.bytes.size() / item;
  std::string ordered;
  ordered.reserve(array.bytes.size());
  for (size_t number = 0; number < count; ++number) {
    size_t rest = number;
    size_t place = 0;
    for (const int64_t length : std::views::reverse(array.shape)) {
      place = (place * length) + (rest % length);
      rest /= length;
    }
    ordered += array.bytes.substr(place * item, item);
  }
  return ordered;
}

}  // namespace

NumberArray read_array(const StoredTensor& tensor, const std::string& place) {
  if (tensor.shape.empty() || tensor.bytes.empty()) refuse("{} has no rows; save one for each line", place);
  static const std::map<std::string, float (*)(const char*)> readers = {
      {"F64", stored_number<double>},  {"F32", stored_number<float>},   {"F16", half_number},
      {"BF16", bfloat_number},         {"I64", stored_number<int64_t>}, {"I32", stored_number<int32_t>},
      {"I16", stored_number<int16_t>}, {"I8", stored_number<int8_t>},   {"U8", stored_number<uint8_t>},
      {"BOOL", stored_number<uint8_t>}};
  const auto read = readers.at(tensor.type);
  const size_t item = bytes_of_type(tensor.type);
  const size_t row_bytes = tensor.bytes.size() / tensor.shape[0];
  NumberArray array{.shape = {tensor.shape.begin(), tensor.shape.end()}};
  for (size_t start = 0; start < tensor.bytes.size(); start += row_bytes) {
    std::vector<float>& row = array.rows.emplace_back(row_bytes / item);
    for (size_t i = 0; i < row.size(); ++i) row[i] = read(&tensor.bytes[start + (i * item)]);
  }
  return array;
}

NumberArray read_npy(const fs::path& path) {
  // A file starts with these six bytes, two for its version, and the length of its header.
  constexpr std::string_view kMagic = "\x93NUMPY";
  constexpr size_t kLengthStart = kMagic.size() + 2;
  const MappedFile file(path);
  std::string_view bytes = file.bytes();
  uint32_t header_size = 0;
  if (bytes.size() < kLengthStart + sizeof header_size || !bytes.starts_with(kMagic)) refuse_damaged_array(path);
  const size_t length_bytes = bytes[kMagic.size()] == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
  std::memcpy(&header_size, &bytes[kLengthStart], length_bytes);
  bytes.remove_prefix(kLengthStart + length_bytes);
  if (header_size > bytes.size()) refuse_damaged_array(path);
  const std::string_view header = bytes.substr(0, header_size);

  StoredTensor array{.type = npy_type(header, path), .bytes = bytes.substr(header_size)};
  const std::string_view shape = value_after(header, "'shape'");
  auto needed = static_cast<double>(bytes_of_type(array.type));
  for (const std::string_view part : split(shape.substr(0, shape.find(')')), "(,")) {
    if (trim(part).empty()) continue;
    const int length = parse_whole(part).value_or(-1);
    if (length < 0) refuse_damaged_array(path);
    array.shape.push_back(length);
    needed *= length;
  }
  if (needed != static_cast<double>(array.bytes.size())) refuse_damaged_array(path);
  if (!value_after(header, "'fortran_order'").starts_with("True")) return read_array(array, path);
  const std::string ordered = in_c_order(array);
  return read_array({array.type, array.shape, ordered}, path);
}

}  // namespace miva
