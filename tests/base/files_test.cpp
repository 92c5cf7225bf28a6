#include "base/files.h"

#include "base/csv.h"
#include "base/random.h"
#include "base/text.h"
#include "support/support.h"

namespace miva {
namespace {

using namespace std::string_literals;

TEST(Files, AnUnfinishedWriteLeavesTheOldFileAndNoDraft) {
  const Scratch scratch;
  const fs::path path = scratch.write("a.txt", "old");
  AtomicFile(scratch.path()).write("new, but never committed");
  EXPECT_EQ(read_bytes(path), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

TEST(Files, AreListedByNameWithoutHiddenOnes) {
  const Scratch scratch;
  for (const char* name : {"b.csv", "a.CSV", "._a.csv", "~$b.csv", "c.txt"}) scratch.write(name, "");
  EXPECT_THAT(list_files(scratch.path(), ".csv"), ElementsAre(scratch / "a.CSV", scratch / "b.csv"));
}

TEST(Encoding, IsUtf8OrWhatAMarkOrTheUserSays) {
  const std::string little = "c\0a\0f\0\xE9\0\x19\x20s\0"s;
  for (const std::string& bytes : {"\uFEFFcafé’s"s, "\xFF\xFE" + little, "\xFE\xFF\0c\0a\0f\0\xE9\x20\x19\0s"s}) {
    EXPECT_EQ(decode_text(bytes, "it"), "café’s");
    EXPECT_EQ(decode_text(bytes, "it", "gbk"), "café’s") << "a mark counts first";
  }
  EXPECT_EQ(decode_text("café’s", "it"), "café’s");
  EXPECT_EQ(decode_text("caf\xE9\x92s", "it", "windows-1252"), "café’s");
  EXPECT_EQ(decode_text(little, "it", "utf-16le"), "café’s");
  EXPECT_EQ(decode_text("", "it"), "");
}

TEST(Encoding, RefusesBytesThatDoNotFitWithTheirLine) {
  const auto error = [](const std::string& bytes, const Encoding& encoding) {
    return refusal([&] { decode_text(bytes, "a.csv", encoding); });
  };
  EXPECT_THAT(error("é\r\né\r\ncaf\xE9 au lait", ""), AllOf(HasSubstr("a.csv, line 3"), HasSubstr("--encoding")));
  EXPECT_THAT(error("a\n\xC3", std::nullopt), AllOf(HasSubstr("line 2"), Not(HasSubstr("--encoding"))));
  EXPECT_THAT(error("a\0b\0"s, ""), HasSubstr("utf-16le"));
  EXPECT_THAT(error("a\n\x81\x20", "gbk"), HasSubstr("line 2: this is not gbk"));
  EXPECT_THAT(error("a", "klingon"), HasSubstr("no encoding is called"));
}

TEST(Csv, FindsItsHeaderAndSeparator) {
  for (const char* text :
       {"Speaker,Line\nAna,\"Well, \"\"no\"\".\"", "Game night\r\n\r\n speaker ;LINE\r\nAna;Well, \"no\".\r\n;\r\n",
        "Line\tSpeaker\rWell, \"no\".\tAna\r"}) {
    const Csv csv(text, "a.csv", {"Speaker", "Line"});
    ASSERT_EQ(csv.rows().size(), 1) << text;
    EXPECT_EQ(csv.rows()[0][csv.column("Speaker")], "Ana");
    EXPECT_EQ(csv.rows()[0][csv.column("Line")], "Well, \"no\".");
  }
}

TEST(Csv, NamesTheRowThatIsBroken) {
  const auto read = [](const char* text) {
    return refusal([&] { const Csv csv(text, "a.csv", {"Speaker", "Line"}); });
  };
  EXPECT_THAT(read("Speaker,Line\nAna,Hi\nBo,\"never closed\n"), HasSubstr("a.csv, row 3"));
  EXPECT_THAT(read("Speaker,Line\nAna,Well, no\n"), HasSubstr("a.csv, row 2: 3 cells"));
  EXPECT_THAT(read("Speaker,Text\nAna,Hi\n"), HasSubstr("no column Line"));
}

TEST(Csv, KeepsFormulasAsText) { EXPECT_EQ(csv_row({"=1+1", "@x", "plain"}), "'=1+1,'@x,plain\n"); }

TEST(Csv, ReadsBackWhateverItWrites) {
  const std::vector<std::string> pieces = {"a", "é", ",", ";", "\t", "\"", "'", "=", "-", "\n", " "};
  Random random{1};
  for (int round = 0; round < 500; ++round) {
    std::string cell;
    for (size_t length = random.below(8); length > 0; --length) cell += random.pick(pieces);
    const Csv csv(csv_row({"a", "b"}) + csv_row({"x", std::string(trim(cell))}), "a.csv", {"a", "b"});
    ASSERT_EQ(csv.rows().at(0).cells.at(1), trim(cell));
  }
}

}  // namespace
}  // namespace miva
