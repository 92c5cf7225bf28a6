#include "base/csv.h"
#include "data/reading.h"
#include "data/timestamps.h"

namespace miva {
namespace {

std::vector<double> starts_in(const fs::path& file, const FileOptions& files = {}) {
  std::vector<double> starts;
  for (const Game& game : games_in(file, files)) {
    for (const Line& line : game.table.lines) {
      starts.push_back(line.seconds.value_or(-1));
      EXPECT_NEAR(parse_timestamp(line.timestamp, "it").value_or(-1), starts.back(), 1e-6)
          << "what is written out reads back";
    }
  }
  return starts;
}

std::vector<double> starts_of(const Talk& cells, const FileOptions& files = {}, const char* title = "Timestamp") {
  std::string text = csv_row({title, "Speaker", "Line"});
  for (const std::string& cell : cells) text += csv_row({cell, "Ana", "Hello."});
  return starts_in(Scratch().write("g.csv", text), files);
}

TEST(Times, TimecodesAndMillisecondsGivePlainsPauses) {
  EXPECT_THAT(starts_in(case_file("timecode.csv")), ElementsAre(9, 18, 27, 35, 40, 43, 52, 54));
  EXPECT_THAT(starts_in(case_file("milliseconds.csv")),
              ElementsAre(9.24, 18.24, 27.24, 35.24, 40.24, 43.24, 52.24, 54.24));
  EXPECT_THAT(starts_of({"9000", "18000"}, {}, "Start (ms)"), ElementsAre(9, 18));
  EXPECT_THAT(starts_of({"1709925304200", "1709925313200"}), ElementsAre(0, 9));
}

TEST(Times, RealOnesAreNotRepaired) {
  EXPECT_THAT(starts_of({"00:01:00", "00:02:00"}), ElementsAre(60, 120));
  EXPECT_THAT(starts_of({"59:30", "1:00:00", "NA"}), ElementsAre(3570, 3600, -1));
  EXPECT_THAT(starts_of({"8:15 PM", "8:15 PM", "8:20 PM"}), ElementsAre(72900, 72900, 73200));
  EXPECT_THAT(starts_of({"night", "day"}, {}, "Time"), ElementsAre(-1, -1));
}

TEST(Times, ASpreadsheetsRewritingIsUndoneWhereItIsPlain) {
  EXPECT_THAT(starts_of({"23:50", "24:10:00"}), ElementsAre(1430, 1450));
  Talk column;
  for (int seconds = 4; seconds < 300; seconds += 7) column.push_back(format_timestamp(seconds) + ":00");
  EXPECT_EQ(starts_of(column).at(10), 74);
}

TEST(Times, DatesCountFromTheirGamesFirst) {
  EXPECT_THAT(starts_of({"2024-03-31T01:59:58+01:00", "2024-03-31T03:00:01.5+02:00", "2024-03-31 01:00:09 UTC"}),
              ElementsAre(0, 3.5, 11));
  EXPECT_THAT(starts_of({"29-Feb-24 11:59 PM", "01-Mar-24 12:01 AM"}), ElementsAre(0, 120));
  EXPECT_THAT(starts_of({"03/08/2024 20:15", "03/08/2024 20:16:05"}), ElementsAre(0, 65));
  EXPECT_THAT(starts_of({"03/12/2024 23:59", "03/13/2024 00:00"}), ElementsAre(0, 60));
}

TEST(Times, WhatIsInDoubtIsRefusedWithItsKey) {
  const Talk hours = {"00:04:00", "00:12:00", "01:05:00"};
  const Talk numbers = {"9000", "18000", "27000"};
  const Talk dates = {"03/08/2024 23:59", "04/08/2024 00:01"};
  for (const Talk& cells : {hours, numbers, Talk{"0.002777778", "0.045138889"}})
    EXPECT_THAT(refusal([&] { starts_of(cells); }), AllOf(HasSubstr("g.csv, row"), HasSubstr("time_unit"))) << cells[0];
  EXPECT_THAT(starts_of(hours, {.time_unit = "seconds"}), ElementsAre(240, 720, 3900));
  EXPECT_THAT(starts_of(hours, {.time_unit = "spreadsheet"}), ElementsAre(4, 12, 65));
  EXPECT_THAT(starts_of(numbers, {.time_unit = "milliseconds"}), ElementsAre(9, 18, 27));
  EXPECT_THAT(starts_of(numbers, {.time_unit = "seconds"}), ElementsAre(9000, 18000, 27000));
  EXPECT_THAT(refusal([&] { starts_of(dates); }), HasSubstr("date_order"));
  EXPECT_THAT(starts_of(dates, {.date_order = "day_first"}), ElementsAre(0, 120));

  EXPECT_THAT(refusal_of("g.csv", "Date,Time,Speaker,Line\n2024-03-08,20:15,Ana,One\n2024-03-08,20:17,Bo,Two\n"),
              HasSubstr("time_unit"));
  const char* chat = "[20:15] Ana: One\n[20:16] Bo: Two\n";
  EXPECT_THAT(refusal_of("g.txt", chat), HasSubstr("time_unit"));
  EXPECT_THAT(talk_of("g.txt", chat, {.time_unit = "minutes"}), ElementsAre("72900 Ana: One", "72960 Bo: Two"));
}

}  // namespace
}  // namespace miva
