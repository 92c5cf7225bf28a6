// A module of its own, which `join_by_mpi` loads. Linked in, MPI would add half a second to every start of the program.

#include <ATen/core/Tensor.h>
#include <mpi.h>

#include <cmath>
#include <numeric>
#include <thread>

#include "base/error.h"
#include "base/progress.h"
#include "train/distributed/ranks.h"

namespace miva {
namespace {

// MPI's own waits have no time limit, and spin on a core that the rank which they wait for may need.
void wait_for(std::vector<MPI_Request>& requests, double limit) {
  constexpr double kSpinSeconds = 0.5;
  const Stopwatch stopwatch;
  for (int done = 0;
       MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE), done == 0;) {
    if (stopwatch.seconds() > limit) {
      fail("another rank has not answered for {} s; if it is only slow, raise MIVA_TIMEOUT and add --resume", limit);
    }
    if (stopwatch.seconds() > kSpinSeconds) std::this_thread::sleep_for(std::chrono::microseconds(200));
    std::this_thread::yield();
  }
}

class MpiRanks final : public Ranks {
 public:
  MpiRanks(const Launch& launch, int timeout) : Ranks(launch), timeout_(timeout) {}

  // A rank that fails must not wait here for the others. Its exit is what tells the launcher to end the job.
  ~MpiRanks() override {
    if (std::uncaught_exceptions() == 0) MPI_Finalize();
  }

  void sum(const std::vector<at::Tensor>& tensors) override {
    std::vector<MPI_Request> requests(tensors.size());
    for (size_t i = 0; i < tensors.size(); ++i) {
      MPI_Iallreduce(MPI_IN_PLACE, tensors[i].data_ptr<float>(), static_cast<int>(tensors[i].numel()), MPI_FLOAT,
                     MPI_SUM, MPI_COMM_WORLD, &requests[i]);
    }
    wait_for(requests, timeout_);
  }

  std::vector<std::string> gather(const std::string& bytes) override {
    std::vector<MPI_Request> request(1);
    const auto size = static_cast<int>(bytes.size());
    std::vector<int> sizes(count());
    MPI_Iallgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD, request.data());
    wait_for(request, INFINITY);
    std::vector<int> starts(count());
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
    std::string all(starts.back() + sizes.back(), '\0');
    MPI_Iallgatherv(bytes.data(), size, MPI_BYTE, all.data(), sizes.data(), starts.data(), MPI_BYTE, MPI_COMM_WORLD,
                    request.data());
    wait_for(request, timeout_);
    std::vector<std::string> parts(count());
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = all.substr(starts[i], sizes[i]);
    return parts;
  }

 private:
  double timeout_;
};

}  // namespace

extern "C" Ranks* miva_join_by_mpi(const Launch& launch, int timeout) {
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  Launch joined = launch;
  MPI_Comm_size(MPI_COMM_WORLD, &joined.count);
  MPI_Comm_rank(MPI_COMM_WORLD, &joined.rank);
  if (joined.count != launch.count) {
    refuse("{} processes were started and MPI joins {}; use `srun --mpi=pmix`, or the mpirun that miva was built with",
           launch.count, joined.count);
  }
  return new MpiRanks(joined, timeout);
}

}  // namespace miva
