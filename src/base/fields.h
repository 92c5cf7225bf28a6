#pragma once

#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

namespace miva {

// Ties an options struct to JSON. The struct lists its keys and their limits once, in a free function
// `describe(Fields&, Options&)`, and that list serves reading, checking and writing.
class Fields {
 public:
  using Description = std::function<void(Fields&)>;

  // Keys that are absent keep their values. An unknown key is refused, with the nearest known one.
  static void read(const nlohmann::ordered_json& json, const std::string& place, const Description& description);
  static nlohmann::ordered_json write(const Description& description);

  // The same for a whole struct.
  template <class Options>
  static void read_all(const nlohmann::ordered_json& json, const std::string& place, Options& options) {
    read(json, place, [&](Fields& fields) { describe(fields, options); });
  }
  template <class Options>
  static auto write_all(Options options) {
    return write([&](Fields& fields) { describe(fields, options); });
  }

  void flag(const char* key, bool& value);
  void text(const char* key, std::string& value);
  void choice(const char* key, std::string& value, const std::vector<std::string>& allowed);
  void integer(const char* key, int& value, int least, int most);
  void number(const char* key, double& value, double least, double most);
  void names(const char* key, std::optional<std::vector<std::string>>& value);  // a list of different ones, or null
  void pairs(const char* key, std::map<std::string, std::string>& value);       // adds to those that are there
  void list(const char* key, std::string& json);             // a list of anything, kept as JSON text; null is no text
  void any(const char* key, nlohmann::ordered_json& value);  // for someone else to check

  // The keys that are being read, for a section in which the user chooses them. There are none while writing.
  std::vector<std::string> given_keys() const;

  void nest(const char* key, const Description& description);

  template <class Options>
  void section(const char* key, Options& options) {
    nest(key, [&](Fields& fields) { describe(fields, options); });
  }

 private:
  Fields() = default;

  template <class T, class Check>
  void field(const char* key, T& value, const std::string& expected, Check is_valid);

  const nlohmann::ordered_json* source_ = nullptr;  // set when reading
  nlohmann::ordered_json* target_ = nullptr;        // set when writing
  std::string place_;
  std::string prefix_;
};

}  // namespace miva
