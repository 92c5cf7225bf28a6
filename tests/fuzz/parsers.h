#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miva {

// The first byte picks a parser, and the rest is its input. Gives whether that was accepted. Anything but a result or
// an InputError is a bug, and so is a table that does not read back as it was written.
bool feed_parser(std::string_view bytes);

std::vector<std::string> well_formed_inputs();  // one for each parser

}  // namespace miva
