#pragma once

#include "media/detector.h"

namespace miva {

// YuNet with its weights built in, from its authors' yuface package, which `make` installs. It is loaded at run time,
// so that miva builds and runs without it. MIVA_LIBFACEDETECTION names the library if it lies elsewhere.
Detector::Network libfacedetection();

}  // namespace miva
