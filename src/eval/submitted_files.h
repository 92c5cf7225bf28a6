#pragma once

#include "eval/eval_set.h"

namespace miva {

// A system's predictions CSV, with what the user says of it.
struct SubmittedFile {
  fs::path path;
  std::string name;  // empty for the file's own; files of one name are that system's seeds
  std::string sees;
  std::optional<Track> track;
};

// A file that goes by line_id joins each set that it has rows for. Any other joins the set on its own games. Where
// there is none, it starts one, together with every system that has answered those games among others.
void enter_files(const std::vector<SubmittedFile>& files, std::vector<EvalSet>& eval_sets, const std::string& encoding);

// The predictions CSV, and beside it FILE.about.json, which tells a report what made them.
class PredictionsOutput {
 public:
  PredictionsOutput(const fs::path& named, const std::vector<Game>& games);
  bool is_stream() const { return csv_.is_stream(); }
  void write(const std::vector<Game>& games, const Submission& submission, const Schema& schema) const;

 private:
  OutputFile csv_;
  std::optional<OutputFile> about_;
};

}  // namespace miva
