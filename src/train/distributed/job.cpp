#include "train/distributed/job.h"

#include <algorithm>
#include <iostream>

#include "base/error.h"
#include "train/distributed/collective.h"
#include "train/distributed/mailbox.h"

namespace miva {
namespace {

class JobRanks final : public Ranks {
 public:
  JobRanks(const Meeting& meeting, Device device, Mailbox& mailbox, std::optional<Collective>& collective)
      : Ranks(meeting.launch, device), meeting_(&meeting), mailbox_(&mailbox), collective_(&collective) {}

  bool is_job() const override { return true; }
  std::vector<std::string> gather(const std::string& bytes) override { return mailbox_->gather(bytes); }

  // Waiting for NCCL's work only orders the GPU's streams, and the host goes on. Its own watchdog sees to a lost rank.
  void sum(const std::vector<at::Tensor>& tensors) override {
    c10d::Backend& backend = this->backend();
    std::vector<c10::intrusive_ptr<c10d::Work>> works;
    works.reserve(tensors.size());
    for (const at::Tensor& tensor : tensors) {
      std::vector<at::Tensor> one = {tensor};
      works.push_back(backend.allreduce(one));
    }
    try {
      for (const auto& work : works) work->wait();
    } catch (const std::exception& error) {
      fail(
          "another rank has ended, or has not answered for {} s; if it is only slow, raise MIVA_TIMEOUT and add "
          "--resume ({})",
          timeout_seconds(), error.what());
    }
  }

 private:
  int64_t add(const std::string& counter, int64_t amount) override { return mailbox_->add(counter, amount); }

  // Opened when first needed, so that a sweep or an extraction does without.
  c10d::Backend& backend() {
    std::optional<Collective>& collective = *collective_;
    if (!collective) {
      std::cout.setstate(std::ios::failbit);  // Gloo would announce itself there, among the results
      collective = open_collective(*meeting_, device());
      std::cout.clear();
      note("the ranks add up their gradients through {}", collective->backend->getBackendName());
    }
    return *collective->backend;
  }

  const Meeting* meeting_;
  Mailbox* mailbox_;
  std::optional<Collective>* collective_;
};

int find_local_rank(const Launch& launch, Mailbox& mailbox) {
  const std::vector<std::string> hosts = mailbox.gather(host_name());
  return launch.local_rank.value_or(
      static_cast<int>(std::count(hosts.begin(), hosts.begin() + launch.rank, host_name())));
}

// A stop or a refusal comes to all ranks at once, and they then part in order. A rank that fails alone must not wait
// for the others' collectives. Whatever goes wrong here, the outcome of the work stands.
void part(Mailbox& mailbox, const std::optional<Collective>& collective, const std::optional<std::string>& error) {
  bool is_closed = !collective;
  try {
    if (mailbox.leave(error)) {
      if (collective) collective->close();
      is_closed = true;
      mailbox.say_goodbye();
    }
  } catch (const std::exception& trouble) {
    if (!error) note("the ranks did not part in order: {}", trouble.what());
  }
  if (collective && !is_closed) {
    note("the other ranks have not stopped with this one, so the link to them is cut");
    collective->backend->abort();
  }
}

}  // namespace

void run_job(const std::string& device, const fs::path& out, const std::function<void(Ranks&)>& work) {
  const Launch launch = read_launch();
  // As in PyTorch, torchrun makes a job even of one process, which lets NCCL be tried on one GPU.
  if (launch.count == 1 && !launch.by_torchrun) {
    Ranks alone({}, choose_device(device));
    return work(alone);
  }
  Context own = context();
  if (launch.rank > 0) {
    own.quiet = true;
    own.may_download = false;
  }
  const UseContext as_rank(own);
  const Meeting meeting = meet(launch, out);
  Mailbox mailbox(meeting);
  std::optional<Collective> collective;
  try {
    JobRanks ranks(meeting, choose_device(device, find_local_rank(launch, mailbox)), mailbox, collective);
    work(ranks);
  } catch (const std::exception& error) {
    part(mailbox, collective, error.what());
    throw;
  }
  part(mailbox, collective, std::nullopt);
}

}  // namespace miva
