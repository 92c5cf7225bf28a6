#include <cstdio>
#include <cstdlib>

#include "cli/program.h"

int main(int count, char** arguments) {
  std::error_code unknown;
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
  const int status = miva::run_miva(count, arguments, {.installed = prefix / "share/miva"});
  // All our own work is done and written. Taking LibTorch's tables apart would add a fifth to a short command.
  std::_Exit(std::fflush(nullptr) == 0 ? status : 1);
}
