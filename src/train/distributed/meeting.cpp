#include "train/distributed/meeting.h"

#include <unistd.h>

#include <array>
#include <thread>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

#include "base/json.h"
#include "base/progress.h"
#include "base/text.h"

namespace miva {
namespace {

constexpr Format kMeetingFormat{"miva-meeting", 1};

// Port 0 has the server take any that is free.
Meeting open_store(const Launch& launch, const std::string& host, int port, bool serves) try {
  const auto store = c10::make_intrusive<c10d::TCPStore>(
      host, c10d::TCPStoreOptions{.port = static_cast<uint16_t>(port),
                                  .isServer = serves,
                                  .waitWorkers = false,
                                  .timeout = std::chrono::seconds(timeout_seconds())});
  // torchrun's store outlives a restart, and also the commands of a script that it runs.
  const std::string job = fmt::format("miva/{}/", environment("TORCHELASTIC_RESTART_COUNT").value_or("0"));
  const std::string prefix =
      launch.by_torchrun ? job + std::to_string(store->add(job + "joins/" + std::to_string(launch.rank), 1)) : "miva";
  return {launch, host, store->getPort(), prefix, c10::make_intrusive<c10d::PrefixStore>(prefix, store)};
} catch (const c10::Error& error) {
  fail("rank {} cannot {} {}:{}; check MASTER_ADDR and MASTER_PORT ({})", launch.rank,
       serves ? "listen at" : "reach rank 0 at", host, port, error.what_without_backtrace());
}

constexpr std::chrono::milliseconds kMeetingPause(50);

void wait_for_all(const Meeting& meeting, const std::function<void()>& meanwhile = [] {}) {
  const Stopwatch waited;
  for (int64_t came = meeting.store->add("came", 1); came < meeting.launch.count;
       came = meeting.store->add("came", 0)) {
    if (waited.seconds() > timeout_seconds()) {
      fail("only {} of {} ranks have come within {} s; see the others' messages, or raise MIVA_TIMEOUT", came,
           meeting.launch.count, timeout_seconds());
    }
    meanwhile();
    std::this_thread::sleep_for(kMeetingPause);
  }
}

fs::path address_file(const fs::path& out) {
  const fs::path whole = (fs::weakly_canonical(fs::absolute(out)) / "").parent_path();
  fs::path folder = whole;
  while (!fs::is_directory(folder)) folder = folder.parent_path();
  return folder /
         fmt::format(".miva-meeting-{:016x}", fingerprint(job_name() + whole.lexically_relative(folder).string()));
}

Meeting lead_meeting(const Launch& launch, const fs::path& file) {
  Meeting meeting = open_store(launch, "localhost", /*port=*/0, /*serves=*/true);
  Json address = format_header(kMeetingFormat);
  address.update({{"host", host_name()}, {"port", meeting.port}});
  const std::shared_ptr<void> remove_at_the_end(nullptr, [&](void*) { ::unlink(file.c_str()); });
  wait_for_all(meeting, [&] {
    address["beat"] = address.value("beat", 0) + 1;
    write_json(file, address);
  });
  return meeting;
}

// A job that was killed may have left the file, so it counts only once it has changed.
Meeting follow_meeting(const Launch& launch, const fs::path& file) {
  const auto read = [&] { return fs::exists(file) ? read_json(file) : Json(); };
  const Json found = read();
  Json address = found;
  for (const Stopwatch waited; address.is_null() || address == found; address = read()) {
    std::this_thread::sleep_for(kMeetingPause);
    if (waited.seconds() > timeout_seconds()) {
      fail(
          "rank {} has found no word of rank 0 in {}; give all ranks the same --out, on a shared disk, or set "
          "MASTER_ADDR",
          launch.rank, file.parent_path().string());
    }
  }
  check_format(address, kMeetingFormat, file.string());
  const std::string host = address.at("host");
  Meeting meeting = open_store(launch, host == host_name() ? "localhost" : host, address.at("port"), /*serves=*/false);
  wait_for_all(meeting);
  return meeting;
}

}  // namespace

Meeting meet(const Launch& launch, const fs::path& out) {
  const auto host = environment("MASTER_ADDR");
  if (!host) return (launch.rank == 0 ? lead_meeting : follow_meeting)(launch, address_file(out));
  const bool torchrun_serves = environment("TORCHELASTIC_USE_AGENT_STORE") == "True";
  Meeting meeting = open_store(launch, *host, master_port(), launch.rank == 0 && !torchrun_serves);
  wait_for_all(meeting);
  return meeting;
}

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace miva
