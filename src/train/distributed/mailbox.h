#pragma once

#include <future>
#include <vector>

#include "base/progress.h"
#include "train/distributed/meeting.h"

namespace miva {

// What ranks tell each other through the store. A rank may take hours over a download, so a wait has no limit. Instead
// a thread in each rank counts heartbeats, and a wait fails when the beat of a rank stands still.
class Mailbox {
 public:
  explicit Mailbox(const Meeting& meeting);

  std::vector<std::string> gather(const std::string& bytes);  // every rank's, in their order
  int64_t add(const std::string& counter, int64_t amount);    // gives the sum so far

  // The last call, with the error that ends this rank, if any. Returns whether all the others are leaving too.
  bool leave(const std::optional<std::string>& error);

  // Rank 0 may hold the store, so it waits here until the others are done with it.
  void say_goodbye();

 private:
  struct Heart {
    int64_t beats = 0;
    Stopwatch since_beat;
  };

  template <class Call>
  auto ask(Call call) const;
  std::vector<std::string> keys(const std::string& name) const;  // one for each rank
  bool wait_for(const std::vector<std::string>& keys, double seconds);
  void check_on_others(const std::vector<std::string>& keys, std::vector<Heart>& hearts) const;

  Launch launch_;
  c10::intrusive_ptr<c10d::Store> store_;
  std::promise<void> alive_;  // the heart stops when this is destroyed
  size_t gathers_ = 0;
  std::vector<std::string> last_keys_;  // this rank's, of the last gather
  bool has_lost_a_rank_ = false;
};

}  // namespace miva
