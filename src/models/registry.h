#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "models/spec.h"

namespace miva {

// One of the modules that a config may choose for a place in the network. `Kind` is Fusion or History.
template <class Kind>
struct ModuleEntry {
  std::vector<std::string> model_keys;
  // Checks the choice's options, and gives all of them. `place` names their source in errors.
  std::function<Json(const ModuleChoice&, const std::string& place)> complete_options;
  std::function<std::shared_ptr<Kind>(const ModelSpec&, const ModuleChoice&)> make;
};

template <class Kind>
std::map<std::string, ModuleEntry<Kind>>& registered_modules() {
  static std::map<std::string, ModuleEntry<Kind>> modules;
  return modules;
}

template <class Kind>
const ModuleEntry<Kind>& find_module(const std::string& name, const std::string& place) {
  const auto& modules = registered_modules<Kind>();
  if (modules.contains(name)) return modules.at(name);
  std::vector<std::string> names;
  names.reserve(modules.size());
  for (const auto& [known, entry] : modules) names.push_back(known);
  refuse("{}: {}.name is {}; expected {}, or a build of miva that has that module", place, Kind::kSection, quote(name),
         one_of(names));
}

// Reads a choice's options through `describe`, and gives them with the defaults filled in.
Json read_module_options(const ModuleChoice& choice, const char* section, const std::string& place,
                         const Fields::Description& describe);

// A constant of this type makes `Derived` known by a name. If the module has options of its own, they are a struct
// `Derived::Options` with a method `describe(Fields&)`, which its constructor takes after the ModelSpec.
template <class Kind, class Derived>
struct Register {
  // `model_keys` are those of history_layers, window and heads that it obeys. The others are refused beside it.
  explicit Register(const char* name, std::initializer_list<const char*> model_keys = {}) noexcept {
    registered_modules<Kind>()[name] = {{model_keys.begin(), model_keys.end()}, complete_options, make};
  }

 private:
  static constexpr bool kHasOptions = requires { typename Derived::Options; };

  static Json complete_options(const ModuleChoice& choice, const std::string& place) {
    if constexpr (kHasOptions) {
      typename Derived::Options options;
      return read_module_options(choice, Kind::kSection, place, [&](Fields& fields) { options.describe(fields); });
    } else {
      return read_module_options(choice, Kind::kSection, place, [](Fields&) {});
    }
  }

  static std::shared_ptr<Kind> make(const ModelSpec& spec, const ModuleChoice& choice) {
    if constexpr (kHasOptions) {
      typename Derived::Options options;
      read_module_options(choice, Kind::kSection, "the model", [&](Fields& fields) { options.describe(fields); });
      return std::make_shared<Derived>(spec, options);
    } else {
      return std::make_shared<Derived>(spec);
    }
  }
};

}  // namespace miva
