#include "support/support.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.h"

namespace miva {
namespace {

Outcome run(std::vector<std::string> command, const std::vector<std::string>& arguments) {
  const Scratch scratch;
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::vector<char*> words(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (scratch / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (scratch / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  int status = 0;
  if (error != 0 || ::waitpid(child, &status, 0) < 0) fail("cannot run {}", command[0]);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_bytes(scratch / "out"), read_bytes(scratch / "err")};
}

}  // namespace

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

Outcome run_miva(const std::vector<std::string>& arguments) { return run({MIVA_PROGRAM}, arguments); }

std::string run_reference(const std::string& script, const std::vector<std::string>& arguments) {
  const Outcome outcome = run({MIVA_PYTHON, source_file("tests/reference") / script}, arguments);
  if (outcome.status != 0) fail("{} failed under {}:\n{}", script, MIVA_PYTHON, outcome.err);
  return outcome.out;
}

void run_ffmpeg(const std::vector<std::string>& arguments) {
  const Outcome outcome = run({MIVA_FFMPEG, "-nostdin", "-y", "-v", "error"}, arguments);
  if (outcome.status != 0) fail("{} failed:\n{}", MIVA_FFMPEG, outcome.err);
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
