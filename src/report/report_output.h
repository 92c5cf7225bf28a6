#pragma once

#include "base/output.h"
#include "report/report.h"

namespace miva {

extern const OutputKind kVerdictsPage;

// The page, and beside it the folder NAME-files with its tables and charts.
class ReportOutput {
 public:
  explicit ReportOutput(const fs::path& page);

  void write(const ReportPage& report) const;
  const fs::path& folder() const { return folder_; }

 private:
  std::vector<std::string> earlier_files() const;

  OutputFile page_;
  fs::path folder_;
};

}  // namespace miva
