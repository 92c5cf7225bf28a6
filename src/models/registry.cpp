#include "models/registry.h"

namespace miva {

Json read_module_options(const ModuleChoice& choice, const char* section, const std::string& place,
                         const Fields::Description& describe) {
  const Json known = Fields::write(describe);
  std::vector<std::string> keys;
  for (const auto& [key, value] : known.items()) keys.push_back(key);
  for (const auto& [key, value] : choice.options.items()) {
    if (known.contains(key)) continue;
    refuse("{}: the {} {} has no option {}; {}", place, section, quote(choice.name), quote(key),
           keys.empty() ? "leave it out" : "expected " + one_of(keys));
  }
  Fields::read({{section, choice.options}}, place, [&](Fields& fields) { fields.nest(section, describe); });
  return Fields::write(describe);
}

}  // namespace miva
