#pragma once

#include <string>

#include "base/json.h"
#include "models/formats/safetensors.h"

// All that miva knows of its earlier model formats. They are upgraded here as they are loaded, and what is in today's
// format passes through unchanged.
namespace miva {

Json upgrade_description(Json description, const std::string& place);

// The weights of the model that `description` is of, or the optimizer's state for them, under today's names.
NamedTensors upgrade_tensors(const Json& description, const NamedTensors& tensors);

bool is_earlier_constant(const std::string& name);  // a tensor of an export that is no part of its weights

}  // namespace miva
