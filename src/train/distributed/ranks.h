#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/device.h"

namespace at {
class Tensor;
}

namespace miva {

// What mpirun, srun or torchrun has told this process.
struct Launch {
  int rank = 0;
  int count = 1;
  int local_rank = 0;  // among the processes of this machine
  bool by_torchrun = false;
};

Launch read_launch();

// The processes of one job, each on its own device. This class is a job of one process; MPI and NCCL extend it. All
// ranks must make the same calls in the same order.
class Ranks {
 public:
  explicit Ranks(Launch launch = {}, Device device = {}) : launch_(launch), device_(device) {}
  virtual ~Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  int rank() const { return launch_.rank; }
  int count() const { return launch_.count; }
  bool leads() const { return rank() == 0; }
  Device device() const { return device_; }

  // Replaces each contiguous float32 tensor by its sum over the ranks. Fails if a rank does not answer in time.
  virtual void sum(const std::vector<at::Tensor>& /*tensors*/) {}

  // Every rank's bytes, in the order of the ranks. It waits for as long as the slowest needs.
  virtual std::vector<std::string> gather(const std::string& bytes) { return {bytes}; }

  // Only rank 0 does `work`. If that throws, all ranks throw the same.
  void leader_only(const std::function<void()>& work);

  // Rank 0 does `work` and then the others do, so that they find whatever it has downloaded or written.
  void leader_first(const std::function<void()>& work);

 private:
  Launch launch_;
  Device device_;
};

// Joins the job that this process was started in, if any: by NCCL on GPUs and by MPI on CPUs. `device` is as for
// `choose_device`. All ranks but the first fall silent and stop downloading.
std::unique_ptr<Ranks> join_ranks(const std::string& device);

std::unique_ptr<Ranks> join_by_mpi(const Launch& launch);
std::unique_ptr<Ranks> join_by_nccl(const Launch& launch, Device device);

// How long `sum` waits: MIVA_TIMEOUT, or ten minutes.
int timeout_seconds();

}  // namespace miva
