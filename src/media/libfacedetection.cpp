#include "media/libfacedetection.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>

#include "base/error.h"
#include "base/files.h"

namespace miva {
namespace {

// What the library fills in. Other releases space their faces differently, which is why the package is pinned.
struct Results {
  int32_t count;
  std::array<std::array<int16_t, 16>, 4096> faces;  // the score in percent, the box, the landmarks
};

using Detect = int* (*)(Results*, const unsigned char* bgr, int width, int height, int row_bytes);
using SetThreads = void (*)(int);

struct Library {
  Detect detect;
  SetThreads set_threads;
};

Library load() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") == 0) refuse("libfacedetection needs a CPU with AVX2. Choose another --detector");
#endif
  const std::string path = environment("MIVA_LIBFACEDETECTION").value_or(MIVA_LIBFACEDETECTION);
  void* handle = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* detect = handle == nullptr ? nullptr : ::dlsym(handle, "_Z14facedetect_cnnPhS_iii");
  if (detect == nullptr) {
    refuse("cannot load {}. Run `make`, or set MIVA_LIBFACEDETECTION to libfacedetection.so of yuface 2023.5.1", path);
  }
  const Library library{reinterpret_cast<Detect>(detect),
                        reinterpret_cast<SetThreads>(::dlsym(handle, "omp_set_num_threads"))};
  // Its first call unpacks the weights without a lock.
  const cv::Mat blank = cv::Mat::zeros(64, 64, CV_8UC3);
  library.detect(std::make_unique<Results>().get(), blank.data, blank.cols, blank.rows, static_cast<int>(blank.step));
  return library;
}

}  // namespace

Detector::Network libfacedetection() {
  static const Library library = load();
  return [results = std::make_shared<Results>()](const cv::Mat& image) {
    if (library.set_threads != nullptr) library.set_threads(1);  // games run side by side instead
    library.detect(results.get(), image.data, image.cols, image.rows, static_cast<int>(image.step));
    std::vector<Face> faces;
    for (int i = 0; i < results->count; ++i) {
      std::array<float, 16> row{};
      std::ranges::copy(results->faces.at(i), row.begin());
      Face& face = faces.emplace_back(Face{.box = {row[1], row[2], row[3], row[4]}, .score = row[0] / 100});
      for (size_t k = 0; k < face.landmarks.size(); ++k)
        face.landmarks.at(k) = {row.at(5 + (2 * k)), row.at(6 + (2 * k))};
    }
    return faces;
  };
}

}  // namespace miva
