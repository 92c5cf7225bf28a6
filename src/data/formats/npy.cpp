#include "data/formats/npy.h"

#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/text.h"

namespace miva {
namespace {

[[noreturn]] void refuse_damaged_array(const fs::path& path) {
  refuse("{} is cut short or is not a NumPy file; get it again", path.string());
}

// The text after `key` in the header, which is a Python dictionary.
std::string_view value_after(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

template <class Stored>
std::vector<float> read_row(const char* start, size_t width) {
  std::vector<Stored> row(width);
  std::memcpy(row.data(), start, width * sizeof(Stored));
  return {row.begin(), row.end()};
}

}  // namespace

NpyArray read_npy(const fs::path& path) {
  const MappedFile file(path);
  std::string_view bytes = file.bytes();
  if (bytes.size() < 12 || !bytes.starts_with("\x93NUMPY")) refuse_damaged_array(path);
  const size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  uint32_t header_size = 0;
  std::memcpy(&header_size, &bytes[8], length_bytes);
  bytes.remove_prefix(8 + length_bytes);
  if (header_size > bytes.size()) refuse_damaged_array(path);
  const std::string_view header = bytes.substr(0, header_size);
  bytes.remove_prefix(header_size);

  const bool doubles = value_after(header, "'descr'").starts_with("'<f8'");
  if ((!doubles && !value_after(header, "'descr'").starts_with("'<f4'")) ||
      !value_after(header, "'fortran_order'").starts_with("False")) {
    refuse("{} must hold float32 or float64 in C order; save it as np.ascontiguousarray(x, np.float32)", path.string());
  }
  const std::string_view shape = value_after(header, "'shape'");
  std::vector<double> sizes;
  double needed = doubles ? sizeof(double) : sizeof(float);
  for (const std::string_view part : split(shape.substr(0, shape.find(')')), "(,")) {
    if (trim(part).empty()) continue;
    sizes.push_back(parse_number(part).value_or(0));
    if (sizes.back() < 1 || sizes.back() != std::floor(sizes.back())) refuse_damaged_array(path);
    needed *= sizes.back();
  }
  if (sizes.size() < 2 || needed != static_cast<double>(bytes.size())) refuse_damaged_array(path);

  const size_t row_bytes = bytes.size() / static_cast<size_t>(sizes[0]);
  std::vector<std::vector<float>> rows;
  for (size_t at = 0; at < bytes.size(); at += row_bytes) {
    rows.push_back(doubles ? read_row<double>(&bytes[at], row_bytes / sizeof(double))
                           : read_row<float>(&bytes[at], row_bytes / sizeof(float)));
  }
  return {{sizes.begin(), sizes.end()}, std::move(rows)};
}

}  // namespace miva
