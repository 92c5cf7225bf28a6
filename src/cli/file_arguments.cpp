#include "cli/file_arguments.h"

#include "base/json.h"
#include "base/text.h"
#include "runs/config.h"

namespace miva {

void FileArguments::add_to(const Command& command) {
  add_encoding(command);
  command.repeated("--speakers", speakers, "Names for diarised speakers, as SPEAKER_00=Ana,SPEAKER_01=Bram");
  command.option("--time-unit", time_unit,
                 "Where the times leave it in doubt: seconds, milliseconds, minutes or spreadsheet");
  command.option("--date-order", date_order, "Where the dates leave it in doubt: day_first or month_first");
}

void FileArguments::add_encoding(const Command& command) {
  command.option("--encoding", encoding, "Of files that are not UTF-8, such as windows-1252 or gbk");
}

std::vector<std::string> FileArguments::settings(std::vector<std::string> others) const {
  if (encoding) others.push_back("corpus.encoding=" + *encoding);
  if (time_unit) others.push_back("corpus.time_unit=" + *time_unit);
  if (date_order) others.push_back("corpus.date_order=" + *date_order);
  Json names = Json::object();
  for (const std::string& pairs : speakers) {
    for (const std::string_view pair : split(pairs, ",")) {
      const std::vector<std::string_view> sides = split(pair, "=");
      const std::string id(trim(sides.front()));
      if (sides.size() != 2 || id.empty() || trim(sides.back()).empty() || names.contains(id))
        refuse("--speakers has {}; expected each id once with its name, as in SPEAKER_00=Ana,SPEAKER_01=Bram",
               quote(pair));
      names[id] = trim(sides.back());
    }
  }
  if (!names.empty()) others.push_back("corpus.speakers=" + std::string(trim(json_text(names, -1))));
  return others;
}

FileOptions FileArguments::options() const { return layer_config("", settings()).corpus.files; }

}  // namespace miva
