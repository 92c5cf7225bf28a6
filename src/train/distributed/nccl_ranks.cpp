#include "base/error.h"
#include "train/distributed/ranks.h"

#ifdef MIVA_CUDA
#include <unistd.h>

#include <array>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

#include "base/files.h"
#include "base/text.h"

namespace miva {
namespace {

using Store = c10::intrusive_ptr<c10d::Store>;

Store open_store(const std::string& host, double port, bool serves) {
  return c10::make_intrusive<c10d::TCPStore>(host,
                                             c10d::TCPStoreOptions{.port = static_cast<uint16_t>(port),
                                                                   .isServer = serves,
                                                                   .waitWorkers = false,
                                                                   .timeout = std::chrono::seconds(timeout_seconds())});
}

// Without MASTER_ADDR, rank 0 takes any free port and tells the others through MPI.
Store meet_through_mpi(const Launch& launch) {
  const auto mpi = join_by_mpi(launch);
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  Store store = mpi->leads() ? open_store(host.data(), 0, /*serves=*/true) : Store();
  const int port = store ? static_cast<c10d::TCPStore&>(*store).getPort() : 0;
  const std::string leader = mpi->gather(host.data()).front();
  const std::string leaders_port = mpi->gather(std::to_string(port)).front();
  return store ? store : open_store(leader, std::stoi(leaders_port), /*serves=*/false);
}

Store meet(const Launch& launch) {
  const auto host = environment("MASTER_ADDR");
  if (!host) return meet_through_mpi(launch);
  const auto port = parse_number(environment("MASTER_PORT").value_or("29500"));
  if (!port || *port < 1 || *port > 65535) refuse("MASTER_PORT must be a port's number");
  // torchrun's agent may run the store itself, and then keeps it across restarts.
  const bool agent_serves = environment("TORCHELASTIC_USE_AGENT_STORE") == "True";
  return c10::make_intrusive<c10d::PrefixStore>("miva/" + environment("TORCHELASTIC_RESTART_COUNT").value_or("0"),
                                                open_store(*host, *port, launch.rank == 0 && !agent_serves));
}

class NcclRanks final : public Ranks {
 public:
  NcclRanks(const Launch& launch, Device device) : Ranks(launch, device), store_(meet(launch)) {
    const auto options = c10d::ProcessGroupNCCL::Options::create();
    options->timeout = std::chrono::seconds(timeout_seconds());  // its watchdog then ends the process
    group_ = c10::make_intrusive<c10d::ProcessGroupNCCL>(store_, rank(), count(), options);
  }

  ~NcclRanks() override {
    try {
      if (std::uncaught_exceptions() > 0) {
        group_->abort();
        return;
      }
      group_->shutdown();
      // The store may live in rank 0, which must then be the last to leave.
      store_->set(fmt::format("left/{}", rank()), "");
      if (leads()) store_->wait(keys("left"));
    } catch (const std::exception& error) {
      std::fprintf(stderr, "miva: the ranks did not part cleanly: %s\n", error.what());
    }
  }

  // Waiting for NCCL's work only orders the GPU's streams. The host goes on.
  void sum(const std::vector<at::Tensor>& tensors) override {
    std::vector<c10::intrusive_ptr<c10d::Work>> works;
    works.reserve(tensors.size());
    for (const at::Tensor& tensor : tensors) {
      std::vector<at::Tensor> one = {tensor};
      works.push_back(group_->allreduce(one));
    }
    for (const auto& work : works) work->wait();
  }

  // Through the store, as NCCL's watchdog would take a long download for a dead rank.
  std::vector<std::string> gather(const std::string& bytes) override {
    constexpr std::chrono::hours kLongestWait(24 * 7);
    const std::vector<std::string> names = keys(fmt::format("gather/{}", gathers_++));
    store_->set(names[rank()], bytes);
    store_->wait(names, kLongestWait);
    std::vector<std::string> parts;
    parts.reserve(names.size());
    for (const std::string& name : names) parts.push_back(store_->get_to_str(name));
    return parts;
  }

 private:
  std::vector<std::string> keys(const std::string& prefix) const {
    std::vector<std::string> names(count());
    for (size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("{}/{}", prefix, i);
    return names;
  }

  Store store_;
  c10::intrusive_ptr<c10d::ProcessGroupNCCL> group_;
  size_t gathers_ = 0;
};

}  // namespace

std::unique_ptr<Ranks> join_by_nccl(const Launch& launch, Device device) {
  return std::make_unique<NcclRanks>(launch, device);
}

}  // namespace miva

#else

std::unique_ptr<miva::Ranks> miva::join_by_nccl(const Launch& /*launch*/, Device device) {
  refuse("{} needs a miva that was built with CUDA; run `make cuda`", device.name());
}

#endif
