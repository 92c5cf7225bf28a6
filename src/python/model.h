#pragma once

#include <nanobind/nanobind.h>

namespace miva {

void bind_model(nanobind::module_& module);  // a trained model, and its live games

}  // namespace miva
