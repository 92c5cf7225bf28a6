#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace miva {

// The little of CLI11 that the commands need. Its header takes long to compile, so only command.cpp includes it.
// The values must outlive the parse.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  Command add(const std::string& name, const std::string& help) const;

  // A name without dashes is a positional argument.
  void required(const std::string& name, std::string& value, const std::string& help) const;
  void required(const std::string& name, std::vector<std::string>& values, const std::string& help) const;
  void option(const std::string& name, std::optional<std::string>& value, const std::string& help) const;
  void option(const std::string& name, int& value, int least, int most, const std::string& help) const;
  void repeated(const std::string& name, std::vector<std::string>& values, const std::string& help) const;
  void device(std::string& value) const;
  void precision(std::string& value) const;
  void flag(const std::string& name, bool& value, const std::string& help) const;

  void action(std::function<void()> run) const;

  // So that no option is given in vain. Both must have been added.
  void needs(const std::string& option, const std::string& other) const;
  void excludes(const std::string& option, const std::string& other) const;

 private:
  CLI::App* app_;
};

// Parses, runs the chosen command, and turns what it throws into a message and an exit code.
int run_program(int count, const char* const* arguments, const std::function<void(const Command&)>& add_commands);

void add_data(const Command& miva);
void add_simulate(const Command& miva);
void add_tracks(const Command& miva);
void add_extract(const Command& miva);
void add_train(const Command& miva);
void add_sweep(const Command& miva);
void add_prepare(const Command& miva);
void add_predict(const Command& miva);
void add_export(const Command& miva);
void add_encode(const Command& miva);
void add_score(const Command& miva);
void add_eval(const Command& miva);
void add_report(const Command& miva);
void add_llm(const Command& miva);
void add_annotate(const Command& miva);
void add_claims(const Command& miva);

}  // namespace miva
