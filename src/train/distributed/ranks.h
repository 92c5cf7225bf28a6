#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "models/device.h"
#include "train/distributed/launch.h"

namespace at {
class Tensor;
}

namespace miva {

// The processes that work together, each on its own device. This class is one process alone, and `run_job` gives one
// that is part of a job. All ranks must make the same calls in the same order.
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
  virtual bool is_job() const { return false; }

  // Replaces each contiguous float32 tensor by its sum over the ranks. Fails if a rank does not answer in time.
  virtual void sum(const std::vector<at::Tensor>& /*tensors*/) {}

  // Every rank's bytes, in the order of the ranks. It waits for as long as the slowest needs.
  virtual std::vector<std::string> gather(const std::string& bytes) { return {bytes}; }

  // Only rank 0 does `work`. If that throws, all ranks throw the same.
  void leader_only(const std::function<void()>& work);

  // Rank 0 does `work` and then the others do, so that they find whatever it has downloaded or written.
  void leader_first(const std::function<void()>& work);

  // Each of `tasks` goes to the next rank that is free. Once one has thrown, no more are started, and all ranks throw
  // the same when those under way have ended.
  void share_out(size_t tasks, const std::function<void(size_t task)>& work);

 protected:
  // A counter that all ranks share. Gives the sum so far.
  virtual int64_t add(const std::string& counter, int64_t amount) { return counters_[counter] += amount; }

 private:
  void fail_together(const std::function<void()>& work);

  Launch launch_;
  Device device_;
  std::map<std::string, int64_t> counters_;
  size_t shares_ = 0;
};

// NCCL cannot join two ranks on one GPU. `cards` says for each rank which it has.
void refuse_shared_gpus(const std::vector<std::string>& cards);

}  // namespace miva
