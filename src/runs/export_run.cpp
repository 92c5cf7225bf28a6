#include "runs/export_run.h"

#include "base/progress.h"
#include "base/text.h"
#include "models/formats/export.h"
#include "models/formats/onnx.h"
#include "models/model.h"
#include "runs/ancestry.h"

namespace miva {

void export_run(const fs::path& run, const fs::path& out) {
  const bool is_onnx = lower(out.extension().string()) == ".onnx";
  const OutputFile file(out, is_onnx ? kOnnxFile : kExportFile, {run});
  const auto lineage = lineage_of(run);
  const auto model = load_model(run);
  model->spec.lineage = lineage;
  file.write(is_onnx ? export_onnx(*model) : export_model(*model));
  note("wrote the {} model to {}", track_name(model->spec.options.track), out.string());
}

}  // namespace miva
