#include "train/distributed/mailbox.h"

#include <cmath>
#include <thread>

#include "base/error.h"

namespace miva {
namespace {

using Store = c10::intrusive_ptr<c10d::Store>;

constexpr size_t kLargestValue = 4 << 20;  // the store refuses 8 MB
constexpr double kPartingSeconds = 5;      // for which a rank that has failed waits for the others to fail too

std::string key_of(const std::string& name, size_t number) { return fmt::format("{}/{}", name, number); }

[[noreturn]] void fail_silent(size_t rank) {
  fail("rank {} has not answered for {} s; if it is only slow, raise MIVA_TIMEOUT and add --resume", rank,
       timeout_seconds());
}

void beat(const Store& store, int rank, std::future<void> alive) try {
  const auto pause = std::chrono::milliseconds(std::min(5000, 100 * timeout_seconds()));
  while (alive.wait_for(pause) == std::future_status::timeout) store->add(key_of("beats", rank), 1);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the store has gone, which the rank finds out itself
}

}  // namespace

// A call to the store never returns while its server is frozen, so it is made on a thread that can be left behind.
template <class Call>
auto Mailbox::ask(Call call) const {
  std::packaged_task<decltype(call(*store_))()> task([store = store_, call = std::move(call)] { return call(*store); });
  auto answer = task.get_future();
  std::thread asking(std::move(task));
  if (answer.wait_for(std::chrono::seconds(timeout_seconds())) == std::future_status::timeout) {
    asking.detach();
    fail_silent(0);
  }
  asking.join();
  try {
    return answer.get();
  } catch (const c10::Error&) {
    fail("rank 0 has ended, or cannot be reached; see its messages, and add --resume");
  }
}

Mailbox::Mailbox(const Meeting& meeting) : launch_(meeting.launch), store_(meeting.store) {
  std::thread(beat, store_, launch_.rank, alive_.get_future()).detach();
}

std::vector<std::string> Mailbox::keys(const std::string& name) const {
  std::vector<std::string> all(launch_.count);
  for (size_t rank = 0; rank < all.size(); ++rank) all[rank] = key_of(name, rank);
  return all;
}

int64_t Mailbox::add(const std::string& counter, int64_t amount) {
  return ask([=](c10d::Store& store) { return store.add(counter, amount); });
}

void Mailbox::check_on_others(const std::vector<std::string>& keys, std::vector<Heart>& hearts) const {
  for (size_t rank = 0; rank < keys.size(); ++rank) {
    const auto [has_left, has_answered, beats] = ask([rank, key = keys[rank]](c10d::Store& store) {
      return std::tuple{store.check({key_of("left", rank)}), store.check({key}), store.add(key_of("beats", rank), 0)};
    });
    if (has_answered) continue;
    if (has_left)
      fail("rank {} has ended: {}", rank,
           ask([rank](c10d::Store& store) { return store.get_to_str(key_of("left", rank)); }));
    if (beats != hearts[rank].beats) hearts[rank] = {.beats = beats};
    if (hearts[rank].since_beat.seconds() > timeout_seconds()) fail_silent(rank);
  }
}

bool Mailbox::wait_for(const std::vector<std::string>& keys, double seconds) {
  has_lost_a_rank_ = true;  // unless this returns
  std::vector<Heart> hearts(keys.size());
  const Stopwatch waited;
  Stopwatch since_check;
  while (!ask([keys](c10d::Store& store) { return store.check(keys); })) {
    if (waited.seconds() > seconds) return false;
    if (since_check.seconds() > 1) {
      check_on_others(keys, hearts);
      since_check = {};
    }
    // A short wait ends soon, and a long one asks rarely.
    std::this_thread::sleep_for(std::chrono::duration<double>(std::clamp(waited.seconds() / 10, 0.0005, 0.2)));
  }
  has_lost_a_rank_ = false;
  return true;
}

std::vector<std::string> Mailbox::gather(const std::string& bytes) {
  const std::vector<std::string> all = keys(key_of("gather", gathers_++));
  const std::string& mine = all[launch_.rank];
  std::vector<std::string> written;
  for (size_t start = 0; start < bytes.size(); start += kLargestValue) {
    written.push_back(key_of(mine, written.size()));
    ask([key = written.back(), part = bytes.substr(start, kLargestValue)](c10d::Store& store) {
      store.set(key, part);
    });
  }
  ask([mine, parts = written.size()](c10d::Store& store) { store.set(mine, std::to_string(parts)); });
  written.push_back(mine);
  wait_for(all, INFINITY);
  // All have come this far, so all have read the gather before.
  return ask([all, old = std::exchange(last_keys_, written)](c10d::Store& store) {
    for (const std::string& key : old) store.deleteKey(key);
    std::vector<std::string> gathered(all.size());
    for (size_t rank = 0; rank < all.size(); ++rank) {
      for (size_t part = 0, parts = std::stoul(store.get_to_str(all[rank])); part < parts; ++part)
        gathered[rank] += store.get_to_str(key_of(all[rank], part));
    }
    return gathered;
  });
}

bool Mailbox::leave(const std::optional<std::string>& error) {
  if (has_lost_a_rank_) return false;
  const std::vector<std::string> all = keys("left");
  ask([key = all[launch_.rank], why = error.value_or("")](c10d::Store& store) { store.set(key, why); });
  return wait_for(all, error ? kPartingSeconds : INFINITY);
}

void Mailbox::say_goodbye() {
  const std::vector<std::string> all = keys("gone");
  alive_ = {};
  ask([key = all[launch_.rank]](c10d::Store& store) { store.set(key, ""); });
  for (const Stopwatch waited; launch_.rank == 0 && waited.seconds() < kPartingSeconds;) {
    if (ask([all](c10d::Store& store) { return store.check(all); })) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace miva
