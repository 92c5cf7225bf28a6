#include "cli/command.h"

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "cli/terminal.h"

namespace miva {
namespace {

constexpr int kUsersMistake = 2;

int give_up(const std::exception& error, int status) {
  std::signal(SIGPIPE, SIG_IGN);  // the log may be a closed pipe, and the status must still be ours
  print_error(error.what());
  return status;
}

}  // namespace

Command Command::add(const std::string& name, const std::string& help) const {
  app_->require_subcommand(1);
  return Command(*app_->add_subcommand(name, help)->require_subcommand(0, 1));
}

void Command::required(const std::string& name, std::string& value, const std::string& help) const {
  app_->add_option(name, value, help)->required()->check([](const std::string& given) {
    return given.empty() ? "it is empty" : "";
  });
}

void Command::required(const std::string& name, std::vector<std::string>& values, const std::string& help) const {
  app_->add_option(name, values, help)->required();
}

void Command::option(const std::string& name, std::optional<std::string>& value, const std::string& help) const {
  app_->add_option(name, value, help);
}

void Command::option(const std::string& name, int& value, int least, int most, const std::string& help) const {
  const auto take_whole = [=](std::string& given) {
    const auto number = parse_whole(given);
    if (!number || *number < least || *number > most)
      return fmt::format("it is {}; expected a whole number from {} to {}", quote(given), least, most);
    given = std::to_string(*number);
    return std::string();
  };
  app_->add_option(name, value, help)->transform(CLI::Validator(take_whole, ""))->capture_default_str();
}

void Command::repeated(const std::string& name, std::vector<std::string>& values, const std::string& help) const {
  app_->add_option(name, values, help)->allow_extra_args(false);
}

void Command::device(std::string& value) const {
  value = "auto";
  app_->add_option("--device", value, "auto, cpu, cuda or cuda:N")->capture_default_str();
}

void Command::precision(std::string& value) const {
  value = "float32";
  app_->add_option("--precision", value, "float32, or int8, which is faster on a CPU and changes a few verdicts")
      ->capture_default_str();
}

void Command::flag(const std::string& name, bool& value, const std::string& help) const {
  app_->add_flag(name, value, help);
}

void Command::needs(const std::string& option, const std::string& other) const {
  app_->get_option(option)->needs(other);
}

void Command::excludes(const std::string& option, const std::string& other) const {
  app_->get_option(option)->excludes(other);
}

void Command::action(std::function<void()> run) const { app_->callback(std::move(run)); }

int run_program(int count, const char* const* arguments, const std::function<void(const Command&)>& add_commands) try {
  CLI::App app("Trains and scores models that tell lies from truths in social deduction games.", "miva");
  app.set_version_flag("--version", "miva " MIVA_VERSION);
  add_commands(Command(app));
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files is then an error like a full disk
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    if (count == 1) fmt::print(stderr, "{}", app.help());
    return app.exit(error) == 0 ? 0 : kUsersMistake;
  }
  if (std::fflush(stdout) != 0) fail("cannot write the results to standard output");
  return 0;
} catch (const InputError& error) {
  return give_up(error, kUsersMistake);
} catch (const std::exception& error) {
  return give_up(error, 1);
}

}  // namespace miva
