#include "train/tensorboard.h"

#include <array>
#include <bit>
#include <chrono>

#include "base/error.h"
#include "train/crc32c.h"

// The few protobuf fields of TensorFlow's event.proto and summary.proto that scalars need are written by hand, as
// generating them would tie the build to one version of protoc.

namespace miva {
namespace {

enum class Wire : unsigned char { kVarint = 0, kDouble = 1, kBytes = 2, kFloat = 5 };

template <class T>
std::string raw(T value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  return {bytes.begin(), bytes.end()};
}

std::string varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

std::string field(uint64_t number, Wire wire, const std::string& value) {
  return varint((number << 3) | static_cast<uint64_t>(wire)) + (wire == Wire::kBytes ? varint(value.size()) : "") +
         value;
}

std::string with_checksum(const std::string& bytes) {
  constexpr uint32_t kMask = 0xa282ead8;
  return bytes + raw(std::rotr(crc32c(bytes), 15) + kMask);
}

double now() { return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count(); }

}  // namespace

TensorBoard::TensorBoard(const fs::path& folder, size_t first_step)
    : path_(folder / fmt::format("events.out.tfevents.{:.6f}.miva", now())) {
  constexpr int kFileVersion = 3;
  constexpr int kSessionLog = 7;
  constexpr int kStart = 1;
  fs::create_directories(folder);
  file_.open(path_, std::ios::binary);
  write_event(0, field(kFileVersion, Wire::kBytes, "brain.Event:2"));
  write_event(first_step, field(kSessionLog, Wire::kBytes, field(1, Wire::kVarint, varint(kStart))));
}

void TensorBoard::write(size_t step, const std::map<std::string, double>& scalars) {
  constexpr int kSummary = 5;
  std::string values;
  for (const auto& [tag, value] : scalars) {
    values +=
        field(1, Wire::kBytes, field(1, Wire::kBytes, tag) + field(2, Wire::kFloat, raw(static_cast<float>(value))));
  }
  write_event(step, field(kSummary, Wire::kBytes, values));
}

void TensorBoard::write_event(size_t step, const std::string& content) {
  const std::string event = field(1, Wire::kDouble, raw(now())) + field(2, Wire::kVarint, varint(step)) + content;
  file_ << with_checksum(raw(uint64_t{event.size()})) + with_checksum(event) << std::flush;
  if (!file_)
    fail("cannot write {}: {}; make room, and add --resume", path_.string(), std::generic_category().message(errno));
}

}  // namespace miva
