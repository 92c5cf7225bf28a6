#include "models/side_by_side.h"

#include <ATen/Parallel.h>
#include <omp.h>

#include <atomic>

#include "base/context.h"
#include "models/model.h"

namespace miva {

void for_each_game(const Model& model, size_t games, const std::function<void(size_t)>& work) {
  constexpr size_t kLeastGamesOfThread = 3;  // with fewer, one long game would leave the other threads idle
  const int threads = at::get_num_threads();
  // The last bits of a cached vector depend on the lines that it was first encoded with, so those keep their order.
  if (!model.network->device().is_cpu() || model.line_vectors || games < kLeastGamesOfThread * threads) {
    for (size_t game = 0; game < games; ++game) work(game);
    return;
  }
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> errors(games);
  at::parallel_for(0, threads, 1, [&, callers = context()](int64_t /*first*/, int64_t /*last*/) {
    const UseContext same(callers);
    // For oneDNN, until this region ends. LibTorch sets the count as a thread first asks for it, so that comes before.
    if (at::get_num_threads() > 1 && omp_in_parallel() != 0) omp_set_num_threads(1);
    for (size_t game = next++; game < games; game = next++) {
      try {
        work(game);
      } catch (...) {
        errors[game] = std::current_exception();
        next = games;
      }
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace miva
