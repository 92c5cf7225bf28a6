#include "models/formats/safetensors.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/json.h"
#include "base/text.h"

namespace miva {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

const std::map<std::string, at::ScalarType>& types() {
  static const std::map<std::string, at::ScalarType> by_name = {
      {"F64", at::kDouble}, {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}, {"I64", at::kLong},
      {"I32", at::kInt},    {"I16", at::kShort}, {"I8", at::kChar},  {"U8", at::kByte},       {"BOOL", at::kBool}};
  return by_name;
}

[[noreturn]] void refuse_damaged(const std::string& place) {
  refuse("{} is cut short, damaged or not safetensors (a Git LFS pointer, perhaps); get the file again", place);
}

at::Tensor copy_tensor(const Json& entry, std::string_view data, const std::string& place) {
  const auto type = types().find(member_as<std::string>(entry, "dtype", place));
  if (type == types().end()) refuse("{} has the type {}; save the model in float32", place, entry["dtype"].dump());
  const auto shape = member_as<std::vector<int64_t>>(entry, "shape", place);
  const auto range = member_as<std::vector<size_t>>(entry, "data_offsets", place);
  const size_t item = at::elementSize(type->second);
  size_t bytes = item;
  for (const int64_t size : shape) {
    if (size < 0 || size > INT32_MAX || __builtin_mul_overflow(bytes, size, &bytes)) refuse_damaged(place);
  }
  if (range.size() != 2 || range[0] > range[1] || range[1] > data.size() || range[1] - range[0] != bytes) {
    refuse_damaged(place);
  }
  const char* start = data.data() + range[0];

  at::Tensor copy = at::empty(shape, type->second);
  std::copy_n(start, bytes, static_cast<char*>(copy.data_ptr()));
  return copy;
}

}  // namespace

NamedTensors read_safetensors(const fs::path& path) {
  const MappedFile file(path);
  std::string_view bytes = file.bytes();
  uint64_t header_size = 0;
  if (bytes.size() < sizeof header_size) refuse_damaged(path.string());
  std::memcpy(&header_size, bytes.data(), sizeof header_size);
  bytes.remove_prefix(sizeof header_size);
  if (header_size > bytes.size()) refuse_damaged(path.string());

  const Json header = parse_json(bytes.substr(0, header_size), "the header of " + path.string());
  if (!header.is_object()) refuse_damaged(path.string());
  NamedTensors tensors;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    tensors[name] =
        copy_tensor(entry, bytes.substr(header_size), fmt::format("{}, tensor {}", path.string(), quote(name)));
    file.release();
  }
  return tensors;
}

void write_safetensors(const fs::path& path, const NamedTensors& tensors) {
  Json entries = {{"__metadata__", {{"format", "pt"}}}};
  // With the widest types first, every tensor is aligned, for readers that map the file.
  std::vector<std::pair<std::string, at::Tensor>> ordered(tensors.begin(), tensors.end());
  std::ranges::stable_sort(ordered, std::greater(), [](const auto& entry) { return entry.second.element_size(); });
  size_t offset = 0;
  for (const auto& [name, tensor] : ordered) {
    const auto type = std::ranges::find(types(), tensor.scalar_type(), [](const auto& entry) { return entry.second; });
    if (type == types().end()) fail("safetensors cannot hold the type of {}", name);
    entries[name] = {
        {"dtype", type->first}, {"shape", tensor.sizes().vec()}, {"data_offsets", {offset, offset + tensor.nbytes()}}};
    offset += tensor.nbytes();
  }
  std::string header = entries.dump();
  constexpr size_t kAlignment = 64;
  header.append(kAlignment - ((sizeof(uint64_t) + header.size()) % kAlignment), ' ');
  const auto header_size = std::bit_cast<std::array<char, sizeof(uint64_t)>>(uint64_t{header.size()});

  AtomicFile file(path.parent_path());
  file.write({header_size.data(), header_size.size()});
  file.write(header);
  for (const auto& [name, tensor] : ordered) {
    const at::Tensor plain = tensor.detach().cpu().contiguous();
    file.write({static_cast<const char*>(plain.const_data_ptr()), plain.nbytes()});
  }
  file.commit(path);
}

}  // namespace miva
