#include "cli/program.h"

int main(int count, char** arguments) {
  std::error_code unknown;
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
  return miva::run_miva(count, arguments, {.installed = prefix / "share/miva"});
}
