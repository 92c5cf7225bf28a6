#include "train/distributed/ranks.h"

#include <algorithm>

#include "base/error.h"

namespace miva {

// If any rank's `work` throws, all throw what the first of them did.
void Ranks::fail_together(const std::function<void()>& work) {
  if (count() == 1) return work();
  std::string mine;  // empty, or an exit code and a message
  try {
    work();
  } catch (const InputError& error) {
    mine = std::string("2") + error.what();
  } catch (const std::exception& error) {
    mine = std::string("1") + error.what();
  }
  for (const std::string& outcome : gather(mine)) {
    if (outcome.starts_with('2')) refuse("{}", outcome.substr(1));
    if (outcome.starts_with('1')) fail("{}", outcome.substr(1));
  }
}

void Ranks::leader_only(const std::function<void()>& work) {
  fail_together([&] {
    if (leads()) work();
  });
}

void Ranks::leader_first(const std::function<void()>& work) {
  leader_only(work);
  if (!leads()) work();
}

void Ranks::share_out(size_t tasks, const std::function<void(size_t)>& work) {
  const std::string taken = fmt::format("taken/{}", shares_++);
  fail_together([&] {
    try {
      // Each rank starts on the task of its own number.
      for (size_t task = rank(); task < tasks; task = count() - 1 + add(taken, 1)) work(task);
    } catch (...) {
      add(taken, static_cast<int64_t>(tasks));
      throw;
    }
  });
}

void refuse_shared_gpus(const std::vector<std::string>& cards) {
  for (auto card = cards.begin(); card != cards.end(); ++card) {
    const auto first = std::find(cards.begin(), card, *card);
    if (first == card) continue;
    refuse(
        "ranks {} and {} have the same GPU, and one run needs a GPU for each; start no more processes than GPUs, use "
        "--device cuda without a number, and check CUDA_VISIBLE_DEVICES. The ranks of `miva sweep` may share one",
        first - cards.begin(), card - cards.begin());
  }
}

}  // namespace miva
