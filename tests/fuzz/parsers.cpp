#include "fuzz/parsers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "base/progress.h"
#include "base/text.h"
#include "data/clock.h"
#include "data/formats/npy.h"
#include "data/formats/sheet.h"
#include "data/formats/transcript.h"
#include "models/formats/safetensors.h"

namespace miva {
namespace {

fs::path as_file(std::string_view bytes) {
  static const fs::path path = fmt::format("/proc/self/fd/{}", ::memfd_create("input", 0));
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void read_table(std::string_view bytes, const fs::path& name) {
  Schema schema = werewolf_schema();
  schema.numbers = {"coins"};
  for (const Game& game : sheet_games(parse_sheet(to_utf8(bytes), name, {}), name, schema)) {
    for (const Line& line : game.table.lines) {
      if (line.seconds && !std::isfinite(*line.seconds)) fail("a time is not finite");
      if (line.text.find_first_of(std::string("\r\0", 2)) != std::string::npos) continue;
      const Csv again(csv_row({"a", "b"}) + csv_row({"x", line.text}), "again", {"a"});
      if (again.rows().at(0).cells.at(1) != line.text) fail("{} does not read back", quote(line.text));
    }
  }
}

void read_times(std::string_view bytes) {
  std::vector<std::string> cells;
  for (const std::string_view cell : split(bytes, "\n")) cells.emplace_back(cell);
  restore_timestamps(cells);
  for (const std::string& cell : cells) {
    if (!(parse_timestamp(cell, "a cell").value_or(0) >= 0)) fail("{} is a negative time", quote(cell));
  }
}

void read_tensors(std::string_view bytes) {
  for (const auto& [name, tensor] : read_safetensors(as_file(bytes))) {
    fingerprint({static_cast<const char*>(tensor.const_data_ptr()), tensor.nbytes()});  // touches every byte
  }
}

std::string after_length(const std::string& header, size_t bytes) {
  std::string length(bytes, '\0');
  length[0] = static_cast<char>(header.size());
  return length + header;
}

}  // namespace

bool feed_parser(std::string_view bytes) try {
  const std::string_view input = bytes.substr(std::min<size_t>(1, bytes.size()));
  switch (bytes.empty() ? 0 : static_cast<unsigned char>(bytes[0]) % 6) {
    case 0:
      read_table(input, "a.csv");
      break;
    case 1:
      read_table(input, "a.jsonl");
      break;
    case 2:
      read_table(input, "a.txt");
      break;
    case 3:
      read_times(input);
      break;
    case 4:
      read_tensors(input);
      break;
    default:
      read_npy(as_file(input));
  }
  return true;
} catch (const InputError&) {
  return false;
}

std::vector<std::string> well_formed_inputs() {
  return {std::string("0game,Timestamp,Speaker,Line,true_category,Truthfulness,coins\r\ng,0:04,Ana,\"=1, "
                      "\"\"é\"\"\",Defense,T,2\n,1:02:03,Bo,No.,,,\n"),
          R"(1{"Speaker": "Ana", "Line": "Hi", "true_category": ["Defense"], "coins": 1.5}
{"messages": ["a"], "speakers": ["italy"], "sender_labels": [false]})",
          "2Title\nAna (01:30): Hello.\nmore\nBo [1:31]: Yes: no\n",
          "31:30:00 AM\n25:10:00\n\n0.0625\n12,5",
          "4" + after_length(R"({"a":{"dtype":"F32","shape":[1,2],"data_offsets":[0,8]}})", 8) + std::string(8, 'x'),
          std::string("5\x93NUMPY\x01\0", 9) +
              after_length("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1), }", 2) + std::string(8, 'x')};
}

}  // namespace miva

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  for (int number = 0; const std::string& input : miva::well_formed_inputs())
    miva::write_file(fmt::format("corpus/seed-{}", number++), input);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  miva::feed_parser({bytes, size});
  return 0;
}
