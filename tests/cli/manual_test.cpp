#include <regex>
#include <set>

#include "base/text.h"
#include "support/support.h"

namespace miva {
namespace {

// As GitHub makes them of a page's headings.
std::set<std::string> anchors_of(const fs::path& page) {
  std::set<std::string> anchors;
  const std::string text = read_text(page);
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with('#')) continue;
    const std::string title = lower(trim(line.substr(line.find_first_not_of('#'))));
    anchors.insert(replace_all(std::regex_replace(title, std::regex("[^a-z0-9 _-]"), ""), " ", "-"));
  }
  return anchors;
}

TEST(Manual, HasNoLinkThatLeadsNowhere) {
  const std::regex link(R"(\]\((?!https?:)([^)#]*)#?([^)]*)\))");
  int links = 0;
  for (const char* folder : {".", "docs", "docs/tutorials"}) {
    for (const fs::path& page : list_files(source_file(folder), ".md")) {
      const std::string text = read_text(page);
      for (std::sregex_iterator match(text.begin(), text.end(), link); match != std::sregex_iterator();
           ++match, ++links) {
        const fs::path target = match->length(1) == 0 ? page : page.parent_path() / match->str(1);
        EXPECT_TRUE(fs::exists(target) && (match->length(2) == 0 || anchors_of(target).contains(match->str(2))))
            << page << ": " << match->str();
      }
    }
  }
  EXPECT_GT(links, 100);
}

}  // namespace
}  // namespace miva
