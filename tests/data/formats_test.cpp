#include <array>

#include "base/text.h"
#include "data/reading.h"

namespace miva {
namespace {

using Three = std::array<const char*, 3>;
using Six = std::array<const char*, 6>;

constexpr Three kFirstNames = {"Odile", "Tamsin", "Ruben"};
constexpr Three kFullNames = {"Odile Marsh", "Tamsin Okoro", "Ruben Vale"};
constexpr Three kDiarised = {"SPEAKER_00", "SPEAKER_01", "SPEAKER_02"};
constexpr Six kSpans = {"4.2-6.1 ", "7-9.4 ", "12.5-15 ", "41-43.2 ", "65.3-67 ", "70.8-72.5 "};
constexpr Six kWholeSeconds = {"4 ", "7 ", "12 ", "41 ", "65 ", "70 "};

// What most files of tests/cases hold.
Talk the_game(const Three& names, const Six& times) {
  constexpr Six kLines = {"Who woke up last night?",
                          "I was the Seer, and Odile is a Werewolf.",
                          "Here is my story: I robbed Tamsin.",
                          "No, I am a Villager.",
                          "Ruben, what did you see?",
                          "Vote for Odile."};
  Talk talk;
  for (size_t at = 0; at < kLines.size(); ++at)
    talk.push_back(fmt::format("{}{}: {}", times[at], names[at % 3], kLines[at]));
  return talk;
}

TEST(Formats, AllGiveTheSameGameUnderTheirOwnExtensionOrAsText) {
  const Talk diarised = the_game(kDiarised, kSpans);
  const std::vector<std::pair<const char*, Talk>> cases = {
      {"teams.vtt", the_game(kFullNames, kSpans)},
      {"zoom.vtt", the_game(kFullNames, kSpans)},
      {"whisperx.srt", diarised},
      {"whisperx.json", {diarised[0], diarised[1], diarised[3]}},
      {"whisperx.txt", the_game(kDiarised, {"", "", "", "", "", ""})},
      {"otter.txt", the_game(kFullNames, kWholeSeconds)},
      {"elan.txt", the_game(kFirstNames, kSpans)},
      {"time-first.txt", the_game(kFirstNames, kWholeSeconds)},
      {"start-column.csv", the_game(kFirstNames, kSpans)},
      {"discord.csv", the_game({"odile", "tamsin", "ruben"}, {"0 ", "2.8 ", "8.3 ", "36.8 ", "61.1 ", "66.6 "})}};
  for (const auto& [name, talk] : cases) {
    EXPECT_EQ(talk_in(case_file(name)), talk) << name;
    EXPECT_EQ(talk_of("g.txt", "\uFEFF" + replace_all(read_text(case_file(name)), "\n", "\r\n")), talk) << name;
  }
}

TEST(Formats, AWorkbookReadsAsItsCellsShow) {
  EXPECT_EQ(talk_in(case_file("workbook.xlsx")), the_game(kFirstNames, kWholeSeconds));
  EXPECT_EQ(games_in(case_file("workbook.xlsx")).at(0).labels.at(1).veracity, kLie);
  // It has a sheet of notes, a title, a merged cell, a bold word, a formula, booleans and three kinds of time.
  const fs::path book = case_file("two-sheets.xlsx");
  EXPECT_THAT(talk_in(book),
              ElementsAre("4.2 Zoë: I was not the Seer.", "90 Zoë: And so?", "0 Bo: 7", "5 Ana: a & <b>"));
  const std::vector<Game> games = games_in(book);
  EXPECT_EQ(games.at(1).id, "two-sheets-Sunday");
  EXPECT_THAT(games[0].labels, ElementsAre(Label{kLie}, Label{kTruth}));
  EXPECT_THAT(notes_of([&] { games_in(book); }), HasSubstr(R"(the sheet "Notes")"));
  EXPECT_THAT(refusal_of("g.xlsx", read_bytes(book).substr(0, 3000)), HasSubstr("not a whole .xlsx"));
}

TEST(Formats, CuesKeepTheirSpeakersApart) {
  const char* vtt =
      "WEBVTT\n\nNOTE Ana: hidden\n\nab-1/2-0\n00:01.000 --> 00:02.000 align:start\n<v.loud Zo&#235;>I <3 "
      "<i>you</i> &amp;\nListen: no.</v><v Bo>Yes.\n\n00:03.000 --> 00:04.000\nCareful: a wolf.\n";
  EXPECT_THAT(talk_of("g.vtt", vtt), ElementsAre("1-2 Zoë: I <3 you & Listen: no.", "1-2 Bo: Yes."));
  EXPECT_THAT(notes_of([&] { talk_of("g.vtt", vtt); }), HasSubstr("names no speaker is left out (line 11)"));
  EXPECT_THAT(
      talk_of("g.srt",
              "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}- Ana: One\n- Bo: two\nmore\n2\n00:00:03,000 --> 00:00:04,000\n"
              "Here is my story: none.\n"),
      ElementsAre("1-2 Ana: One", "1-2 Bo: two more"));
  EXPECT_THAT(
      refusal_of("g.srt", "1\n00:00:01,000 --> 00:00:02,000\nAna: a\n\n2\n00:00:03,000 -> 00:00:04,000\nBo: b\n"),
      HasSubstr("g.srt, line 6"));
}

TEST(Formats, CaptionsWithoutSpeakersAreRefusedAsThat) {
  const std::string srt = read_text(case_file("whisperx.srt"));
  std::string bare = srt;
  for (const char* id : kDiarised) bare = replace_all(bare, fmt::format("[{}]: ", id), "");
  for (const auto& [name, text] : std::vector<std::pair<const char*, std::string>>{
           {"g.vtt", read_text(case_file("youtube-auto.vtt"))},
           {"g.txt", bare},
           {"g.txt", "[00:04.200 --> 00:06.100]  Who woke?\n[00:07.000 --> 00:09.000]  I did.\n"},
           {"g.txt", "0:04\nWho woke?\n0:07\nI did.\n"},
           {"g.json", R"({"segments": [{"start": 1, "end": 2, "text": "Hi"}]})"}})
    EXPECT_THAT(refusal_of(name, text), HasSubstr("name no speakers")) << text;
}

TEST(Formats, AWrappedLineGoesOnAndOneWithATimeDoesNot) {
  EXPECT_THAT(talk_in(case_file("no-colon.txt")), ElementsAre("4 Ana: I was the Seer.", "15 Ed: I was the Drunk."));
  EXPECT_THAT(talk_in(case_file("chinese-colon.txt")),
              ElementsAre("林舟: 我是预言家。", "苏晚: 我觉得林舟是狼人。", "何青: 苏晚你昨晚看了谁？"));
  EXPECT_THAT(
      talk_of("g.txt",
              "Date: Friday\nAna: So.\nHere is my story: at\n8:30 we met, see https://a.b\nBo: And my\nstory: none.\n"),
      ElementsAre("Ana: So. Here is my story: at 8:30 we met, see https://a.b", "Bo: And my story: none."));
  EXPECT_THAT(
      talk_of("g.txt",
              "[00:04] Ana: One\nNote: two\n[00:06] Cleo left the room\nfor good\n[00:08] <Bo> Three\nAna: Four\n"),
      ElementsAre("4 Ana: One Note: two", "8 Bo: Three", "Ana: Four"));
  EXPECT_THAT(talk_of("g.txt", "[SPEAKER_00]: One\nTwo\n[SPEAKER_01]: Three\n"),
              ElementsAre("SPEAKER_00: One", "SPEAKER_01: Three"));
  EXPECT_THAT(
      talk_of("g.txt", "Game night\n\nAna  0:04\nI woke at 3:15\nNote: twice.\n\n0:09\nWho?\n\nBo  1:00:02\nMe.\n"),
      ElementsAre("4 Ana: I woke at 3:15 Note: twice.", "3602 Bo: Me."));
  EXPECT_THAT(refusal_of("g.txt", "Ana (00:04): One\nEd: Two\nAna (00:06): Three\n"), HasSubstr("line 2"));
}

TEST(Formats, ChatLogsMayHaveDatesAndDirectMessages) {
  EXPECT_THAT(talk_of("g.txt",
                      "13/03/24, 11:59\u202FPM - Ana made the group\n13/03/24, 11:59 PM - Ana: One\n14/03/24, 12:01 AM "
                      "- Bo: Two\n"),
              ElementsAre("0 Ana: One", "120 Bo: Two"));
  const Game game =
      games_in(
          Scratch().write(
              "g.txt",
              "20:15:04 From Ana Marsh to Everyone:\n\tOne\n20:15:09 From Bo to Ana Marsh (direct message):\n\tPsst\n"))
          .at(0);
  ASSERT_EQ(game.table.lines.size(), 1);
  EXPECT_EQ(game.table.lines[0].speaker + game.table.lines[0].text, "Ana MarshOne");
  EXPECT_EQ(game.secrets.private_rows.at(0).event.line.text, "Psst");
}

TEST(Formats, NothingInAChatMessageOpensATurn) {
  EXPECT_THAT(talk_of("g.txt",
                      "20:15:01 From Cleo to Everyone:\n\tPlan: none\n20:15:09 From Bo to Ana:\n\tour plan\nCleo: "
                      "dies\n20:15:20 From Cleo to Everyone:\n\tBo: no\n"),
              ElementsAre("72901 Cleo: Plan: none", "72920 Cleo: Bo: no"));
  EXPECT_THAT(talk_of("g.txt",
                      "8/3/24, 8:15 p. m. - Ana: My list\nBo: wolf\n8/3/24 20.16 - Bo: No\n[20:17, 8/3/24] Bo: "
                      "\u200Eimage omitted\n"),
              ElementsAre("0 Ana: My list Bo: wolf", "60 Bo: No"));
  EXPECT_THAT(talk_of("g.txt", "Ana: One.\nBo -> Ana: Psst.\nBo (whisper): Psst.\nBo: Two.\n"),
              ElementsAre("Ana: One.", "Bo: Two."));
  const std::string german = "20:15:09 Von Bo an Ana (Direktnachricht):\n\tPsst\n";
  EXPECT_THAT(refusal_of("g.txt", german + german), HasSubstr("name no speakers"));
}

TEST(Formats, TwoTurnsAreFoundInEachLayout) {
  for (const char* text :
       {"Ana 00:00\nOne.\nBo 00:07\nTwo.\n", "0:00\nAna: One.\n0:07\nBo: Two.\n", "Ana 00:00: One.\nBo 00:07: Two.\n",
        "00:00 <@Ana> One.\n00:07 <+Bo> Two.\n", "[3/8/2024 8:15:00 PM] Ana\nOne.\n\n[3/8/2024 8:15:07 PM] Bo\nTwo.\n",
        "Line,Speaker,Text,Start\n1,Ana,One.,00;00;00;06\n2,Bo,Two.,00;00;07;06\n",
        "Timestamp,Speaker,Line\n0,Ana,One.\nName,Text,Start\nBo,Two.,7\n",
        "Name,Text,Start\nAna,One.,\"Mar 8, 2024 8:15 PM\"\nBo,Two.,\"March 8, 2024 8:15:07 PM\"\n"})
    EXPECT_THAT(talk_of("g.txt", text), ElementsAre("0 Ana: One.", "7 Bo: Two.")) << text;
  for (const char* text :
       {"0:0:1.0 --> 0:0:2.0\nAna\nOne.\n\n0:0:1.0 --> 0:0:2.0\nBo\nTwo.\n", "1\n0:01 --> 0:02\nAna: One.\nBo: Two.\n",
        "\"Ana\"\t1.0\t2.0\t\"One.\"\n\"Lie\"\t1.0\t2.0\t\"FALSE\"\n\"Bo\"\t1.0\t2.0\t\"Two.\"\n"})
    EXPECT_THAT(talk_of("g.txt", text), ElementsAre("1-2 Ana: One.", "1-2 Bo: Two.")) << text;
  EXPECT_THAT(talk_of("g.txt", "A\t2\t1000\t2000\tOne.\nB\t1\t3000\t4000\tTwo.\n"),
              ElementsAre("1-2 2: One.", "3-4 1: Two."));
}

TEST(Formats, ARowThatMayBeAScrapIsRefused) {
  EXPECT_THAT(refusal_of("g.csv", "Speaker,Line\nBo,I was the Seer\nand Ana lies\n"), HasSubstr("row 3"));
  EXPECT_THAT(refusal_of("g.csv", "Speaker,Line\nBo,One\nSpeaker;Line\nAna;Two\n"), HasSubstr("row 3"));
  EXPECT_THAT(refusal_of("g.csv", "game,Speaker,Line\ng,Bo,One\nSpeaker,Line\nAna,Two\n"), HasSubstr("names no game"));
  EXPECT_THAT(refusal_of("g.csv", "Ana,00:01,00:02,One\nBo,00:07,00:09,Me, and Ana lies\n"), HasSubstr("line 2"));
  EXPECT_THAT(refusal_of("g.txt", "Ana\t4\t6\tOne\n"), HasSubstr("add a header"));
  EXPECT_THAT(notes_of([] { talk_of("g.txt", "Ana: One.\nben: no\nBo: Two.\n"); }),
              HasSubstr("the turn above goes on (line 2)"));
}

TEST(Formats, OtherTextIsRefusedWithItsLineAndTheFormats) {
  for (const char* text : {"\nWe met on Friday.\nNote: it rained.\n", "\n4.2 6.1 hello\n", "\n{\"a\": 1,\n\"b\": 2}\n"})
    EXPECT_THAT(refusal_of("g.txt", text), AllOf(HasSubstr("g.txt, line 2"), HasSubstr("WebVTT, SRT"))) << text;
  EXPECT_THAT(refusal_of("g.docx", "PK"), HasSubstr("save it as CSV"));
}

TEST(Formats, ElansTableMayHaveAnyOfItsColumns) {
  const Talk talk = {"0.5-0.9 Bo: 2", "1-2 Ana: One, two"};
  for (const auto& [name, text] :
       {std::pair{"g.txt", "Ana\t1000\t2000\tOne, two\nBo\t500\t900\t2\n"},
        {"g.txt",
         "\"#file:///a.wav\"\nAna\t\t00:00:01.000\t1.0\t00:00:02.000\t2.0\tOne, "
         "two\nBo\t\t00:00:00.500\t0.5\t00:00:00.900\t0.9\t2\n"},
        {"g.csv", "\"A\",\"Ana\",1.0,2.0,1.0,\"One, two\"\n\"B\",\"Bo\",0.5,0.9,0.4,\"2\"\n"},
        {"g.txt", "Begin Time - msec\tEnd Time - msec\tAna\tBo\n1000\t2000\tOne, two\t\n500\t900\t\t2\n"}})
    EXPECT_EQ(talk_of(name, text), talk) << text;
  const char* two_tiers = "talk\tAna\t1.0\t2.0\tHi\nhands\tAna\t1.0\t2.0\twaves\n";
  EXPECT_THAT(refusal_of("g.txt", two_tiers), HasSubstr("\"tiers\""));
  EXPECT_THAT(talk_of("g.txt", two_tiers, {.tiers = {{"talk"}}}), ElementsAre("1-2 Ana: Hi"));
}

TEST(Formats, AnEafGivesItsTiersOfSpeech) {
  const auto tier = [](const char* attributes, const char* id, const char* text) {
    return fmt::format("<TIER {}><ANNOTATION><{}><ANNOTATION_VALUE>{}</ANNOTATION_VALUE></{}></ANNOTATION></TIER>\n",
                       attributes, id, text, split(id, " ")[0]);
  };
  const std::string eaf =
      R"(<?xml version="1.0" encoding="UTF-8"?><ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="500"/>)"
      R"(<TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="1500"/><TIME_SLOT TIME_SLOT_ID="t3" TIME_VALUE="61250"/></TIME_ORDER>)" +
      tier(R"(TIER_ID="A" PARTICIPANT="Zoë")",
           R"(ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="t2" TIME_SLOT_REF2="t3")", "Toi &amp; moi") +
      tier(R"(TIER_ID="B" PARTICIPANT="Bo")",
           R"(ALIGNABLE_ANNOTATION ANNOTATION_ID="a2" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2")", "Qui?") +
      tier(R"(TIER_ID="A-en" PARTICIPANT="Zoë" PARENT_REF="A")",
           R"(REF_ANNOTATION ANNOTATION_ID="a3" ANNOTATION_REF="a1")", "You and I") +
      "</ANNOTATION_DOCUMENT>";
  EXPECT_THAT(talk_of("g.eaf", eaf), ElementsAre("0.5-1.5 Bo: Qui?", "1.5-61.25 Zoë: Toi & moi"));
  EXPECT_THAT(talk_of("g.eaf", eaf, {.tiers = {{"A-en"}}}), ElementsAre("1.5-61.25 Zoë: You and I"));
  EXPECT_THAT(refusal_of("g.eaf", replace_all(eaf, "Qui?", "<Qui")), HasSubstr("g.eaf, line 2"));
}

TEST(Formats, AnEmptySpeakerGoesOnWithTheTurnAboveInItsOwnGame) {
  EXPECT_THAT(talk_in(case_file("speaker-carried-over.tsv")),
              ElementsAre("4.2-6.1 Odile: Who woke up last night?", "7-8.1 Tamsin: I was the Seer,",
                          "8.1-9.4 Tamsin: and Odile is a Werewolf."));
  EXPECT_THAT(refusal_of("g.csv", "game,Speaker,Line\n1,Ana,One\n2,,Two\n"), HasSubstr("row 3: Speaker is empty"));
  EXPECT_THAT(refusal_of("g.json", R"([{"speaker": "Ana", "text": "One"}, {"text": "Two"}])"),
              HasSubstr("item 2: speaker is empty"));
}

TEST(Formats, JoinedTablesReadAsTheirParts) {
  EXPECT_THAT(talk_in(case_file("joined-boms.csv")),
              AllOf(::testing::SizeIs(6), Contains("Paolo: Wren is wrong, I never moved.")));
  for (const char* text :
       {"Speaker,Line\nAna,OneSpeaker,Line\nBo,Two", "Speaker,Line\r\nAna,\"One\"\uFEFFSpeaker,Line\r\nBo,Two",
        "Speaker,Line\nAna,One\n\uFEFF\"line\",\"Mood\",\"speaker\"\nTwo,calm,Bo\n"})
    EXPECT_THAT(talk_of("g.csv", text), ElementsAre("Ana: One", "Bo: Two")) << text;
  EXPECT_THAT(refusal([] { talk_in(case_file("open-quote.tsv")); }),
              HasSubstr("row 2: a quote runs over several rows"));
}

TEST(Formats, OtherEncodingsAreReadOnlyByName) {
  EXPECT_THAT(refusal([] { talk_in(case_file("stray-byte.csv")); }),
              AllOf(HasSubstr("stray-byte.csv, line 4"), HasSubstr("--encoding")));
  EXPECT_THAT(refusal([] { talk_in(case_file("chinese-gbk.csv")); }), HasSubstr("--encoding"));
  EXPECT_EQ(talk_in(case_file("chinese-gbk.csv"), {.encoding = "gbk"}), talk_in(case_file("chinese-names.csv")));
}

}  // namespace
}  // namespace miva
