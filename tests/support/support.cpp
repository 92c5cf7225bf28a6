#include "support/support.h"

#include <unistd.h>

#include <cstdlib>

#include "base/context.h"
#include "base/error.h"
#include "support/process.h"

namespace miva {
Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "miva-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) fail("cannot make {}", name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const fs::path& name, std::string_view bytes) const {
  write_file(path_ / name, bytes);
  return path_ / name;
}

Setting::Setting(std::string name, const std::string& value)
    : name_(std::move(name)), before_(environment(name_.c_str())) {
  ::setenv(name_.c_str(), value.c_str(), 1);
}

Setting::~Setting() { before_ ? ::setenv(name_.c_str(), before_->c_str(), 1) : ::unsetenv(name_.c_str()); }

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

std::string notes_of(const std::function<void()>& action) {
  std::string notes;
  const UseContext listening({.note = [&](std::string_view text) { notes.append(text).append("\n"); }});
  action();
  return notes;
}

fs::path case_file(const char* name) { return source_file("tests/cases") / name; }

Outcome run_miva(const std::vector<std::string>& arguments) { return run(Words{MIVA_PROGRAM} + arguments); }

std::string run_reference(const std::string& script, const std::vector<std::string>& arguments) {
  return must_run(Words{MIVA_PYTHON, source_file("tests/reference") / script} + arguments).out;
}

void run_ffmpeg(const std::vector<std::string>& arguments) {
  must_run(Words{MIVA_FFMPEG, "-nostdin", "-y", "-v", "error"} + arguments);
}

std::string succeed(const std::vector<std::string>& arguments) {
  const Outcome outcome = run_miva(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

std::string complaint(const std::vector<std::string>& arguments) {
  const Outcome outcome = run_miva(arguments);
  EXPECT_EQ(outcome.status, 2) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  return outcome.err;
}

fs::path source_file(const fs::path& relative) { return fs::path(MIVA_SOURCE) / relative; }

fs::path stored_run() { return source_file("tests/fixtures/0.1.0/run"); }

Table table_of(const std::vector<std::string>& lines, const std::vector<std::string>& players) {
  Table table{.roster = {.players = players}};
  for (const std::string& line : lines) {
    const size_t colon = line.find(": ");
    table.lines.push_back({.speaker = line.substr(0, colon), .text = line.substr(colon + 2)});
  }
  return table;
}

void RealData::SetUp() {
  if (data().empty()) GTEST_SKIP() << "set MIVA_DATA to the folder that `miva data fetch benchmark` fills";
}

fs::path RealData::data() { return environment("MIVA_DATA").value_or(""); }

}  // namespace miva
