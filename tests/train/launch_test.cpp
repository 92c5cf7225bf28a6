#include "train/distributed/launch.h"

#include <csignal>
#include <future>
#include <thread>

#include "base/json.h"
#include "support/runs.h"
#include "support/server.h"
#include "train/distributed/mailbox.h"

namespace miva {
namespace {

using ::testing::FieldsAre;

TEST(Launch, IsReadFromTheInnermostLauncher) {
  const Setting allocation("SLURM_NTASKS", "16");
  const Setting copied("WORLD_SIZE", "16");
  EXPECT_EQ(read_launch().count, 1) << "a batch script is not a step";
  const Setting tasks("SLURM_STEP_NUM_TASKS", "16");
  const Setting task("SLURM_PROCID", "11");
  const Setting local("SLURM_LOCALID", "3");
  const Setting rank("RANK", "2");
  EXPECT_THAT(read_launch(), FieldsAre(11, 16, 3, false));
  const Setting world("WORLD_SIZE", "4");
  EXPECT_THAT(read_launch(), FieldsAre(2, 4, std::nullopt, false));
  const Setting torchrun("TORCHELASTIC_RUN_ID", "none");
  const Setting own_local("LOCAL_RANK", "0");
  EXPECT_THAT(read_launch(), FieldsAre(2, 4, 0, true));
  const Setting too_high("RANK", "4");
  EXPECT_THAT(refusal([] { read_launch(); }), HasSubstr("RANK is \"4\"; set it to a whole number from 0 to 3"));
}

Words as_rank(int rank, const Words& command) {
  return Words{"env", "WORLD_SIZE=2", "RANK=" + std::to_string(rank)} + command;
}

TEST(Launch, NeedsOnlyRankAndWorldSizeEvenAfterAKilledOne) {
  const Scratch scratch;
  const auto has_meeting_file = [&] {
    return std::any_of(fs::directory_iterator(scratch.path()), {},
                       [](const fs::path& file) { return file.filename().string().starts_with(".miva-meeting"); });
  };
  must_run(tiny_training(scratch / "one", one_step()));
  {
    const Process killed(as_rank(0, tiny_training(scratch / "two", one_step())));
    killed.wait_until(has_meeting_file);
  }
  Process second(as_rank(1, tiny_training(scratch / "two/", one_step())));
  must_run(as_rank(0, tiny_training(scratch / "two", one_step())));
  EXPECT_THAT(second.finish(), FieldsAre(0, "", ""));
  EXPECT_EQ(read_json(scratch / "two/provenance.json")["ranks"], 2);
  EXPECT_LT(gradient_difference(scratch / "one", scratch / "two"), 5e-5);
  EXPECT_FALSE(has_meeting_file());
}

TEST(Launch, OfARankThatFailsAloneEndsTheOtherWithItsReason) {
  const Scratch scratch;
  Words wrong = tiny_training(scratch / "run");
  std::ranges::replace(wrong, std::string("cpu"), std::string("cuda:99"));
  Process second(as_rank(1, wrong));
  EXPECT_THAT(run(as_rank(0, tiny_training(scratch / "run"))).err,
              AllOf(HasSubstr("rank 1 has ended"), HasSubstr("cuda:99")));
  EXPECT_EQ(second.finish().status, 2);
}

// Rank 0 is kept at a download, so that rank 1 waits in a gather.
TEST(Launch, AGatherOutlastsADownloadButNotAFrozenRank) {
  const Setting timeout("MIVA_TIMEOUT", "6");
  for (const bool freezes : {false, true}) {
    const Scratch scratch;
    std::promise<void> go_on;
    std::atomic<bool> is_downloading = false;
    const Server hub([&, gone_on = go_on.get_future().share()](const Asked&) {
      is_downloading = true;
      gone_on.wait();
      return Reply{.status = 404};
    });
    const Setting endpoint("HF_ENDPOINT", hub.url());
    const Setting cache("HF_HUB_CACHE", scratch / "hub");
    const Words command = tiny_training(scratch / "run", {"encoder.name=some/encoder"});
    Process first(as_rank(0, command));
    Process second(as_rank(1, command));
    first.wait_until([&] { return is_downloading.load(); });
    if (freezes) {
      first.freeze();
    } else {
      std::this_thread::sleep_for(std::chrono::seconds(9));
    }
    go_on.set_value();
    EXPECT_THAT(second.finish().err, HasSubstr(freezes ? "rank 0 has not answered for 6 s" : "HTTP 404"));
  }
}

std::pair<Meeting, Meeting> meet_in_threads(const fs::path& folder) {
  auto second = std::async(std::launch::async, [&] { return meet({.rank = 1, .count = 2}, folder); });
  Meeting first = meet({.rank = 0, .count = 2}, folder);
  return {first, second.get()};
}

TEST(Mailbox, CarriesMoreThanTheStoreTakesAtOnceAndKeepsOnlyTheLast) {
  const Scratch scratch;
  const auto [first, second] = meet_in_threads(scratch.path());
  const std::string large = std::string(9 << 20, 'x') + "end";
  const auto gather_often = [&](const Meeting& meeting) {
    Mailbox mailbox(meeting);
    const auto gathered = mailbox.gather(meeting.launch.rank == 1 ? large : "");
    for (int i = 0; i < 50; ++i) mailbox.gather("again");
    return gathered == std::vector<std::string>{"", large};
  };
  auto theirs = std::async(std::launch::async, gather_often, second);
  EXPECT_TRUE(gather_often(first));
  EXPECT_TRUE(theirs.get());
  EXPECT_LT(first.store->getNumKeys(), 20);
}

TEST(Mailbox, NamesARankWhoseHeartStandsStill) {
  const Scratch scratch;
  const auto meetings = meet_in_threads(scratch.path());
  const Setting timeout("MIVA_TIMEOUT", "2");
  EXPECT_THAT([&] { Mailbox(meetings.first).gather(""); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("rank 1 has not answered for 2 s")));
}

}  // namespace
}  // namespace miva
