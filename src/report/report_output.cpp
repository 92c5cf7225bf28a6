#include "report/report_output.h"

#include <regex>

#include "base/json.h"

namespace miva {
namespace {

constexpr Format kListFormat{"miva-report-files", 1};
constexpr const char* kListName = "files.json";

bool is_our_page(std::string_view bytes, const char* title) {
  const std::string_view head = bytes.substr(0, 512);
  return head.find(R"(<meta name="generator" content="miva )") != std::string_view::npos &&
         head.find(fmt::format("<title>{}</title>", title)) != std::string_view::npos;
}

bool is_our_report(std::string_view bytes) { return is_our_page(bytes, "miva report"); }
bool is_our_verdicts(std::string_view bytes) { return is_our_page(bytes, "miva verdicts"); }

}  // namespace

const OutputKind kVerdictsPage{"a page of verdicts", is_our_verdicts};

ReportOutput::ReportOutput(const fs::path& page)
    : page_(page, {"a report", is_our_report}), folder_(fs::path(page).replace_extension().concat("-files")) {
  if (page.extension() != ".html") refuse("--out {} must end in .html", page.string());
  const OutputFolder trial(folder_, earlier_files());
}

std::vector<std::string> ReportOutput::earlier_files() const {
  std::vector<std::string> names;
  if (const fs::path list = folder_ / kListName; fs::exists(list)) {
    const Json json = read_json(list);
    check_format(json, kListFormat, list.string());
    names = member_as<std::vector<std::string>>(json, "files", list.string());
    std::erase_if(names, [](const fs::path& name) { return name != name.filename(); });
    names.emplace_back(kListName);
  } else if (fs::is_directory(folder_) && fs::exists(page_.target()) && !fs::is_empty(page_.target())) {
    // Release 0.1.0 kept no list, so its page stands for the files that are named as its own were.
    static const std::regex ours(
        R"(.*-((table-\d.*|paired)\.(md|tex|csv)|(radar|calibration-\w+|confusion-\d+|loss|macro-f1)\.svg))");
    for (const fs::path& path : list_folder(folder_)) {
      if (std::regex_match(path.filename().string(), ours)) names.push_back(path.filename());
    }
  }
  return names;
}

void ReportOutput::write(const ReportPage& report) const {
  const OutputFolder folder(folder_, earlier_files());
  Json list = format_header(kListFormat);
  list["files"] = Json::array();
  for (const auto& [name, content] : report.files) {
    write_file(folder.draft() / name, content);
    list["files"].push_back(name);
  }
  write_json(folder.draft() / kListName, list);
  if (!report.files.empty() || fs::exists(folder_)) folder.commit();
  page_.write(report.html);
}

}  // namespace miva
