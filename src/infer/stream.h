#pragma once

#include <map>
#include <string>

#include "base/json.h"
#include "infer/predictor.h"

namespace miva {

// Follows any number of live games, one JSON record at a time. docs/using-a-model.md has the records.
class Stream {
 public:
  Stream(Predictor predictor, Thresholds thresholds);  // refuses all but a public model

  // A bad record gets an "error", and changes nothing.
  Json answer(std::string_view text);

 private:
  Json take(const Json& record, const std::string& game, const std::string& place);
  Json try_out(const Json& record, const std::string& game, const std::string& place) const;  // on a copy of the game
  void play(const std::string& game, const std::function<void(LiveGame&)>& move);
  void add_event(const Json& record, const std::string& game, const std::string& place);
  Json judge_line(const Json& record, const std::string& game, const std::string& place);

  Predictor predictor_;
  Thresholds thresholds_;
  std::map<std::string, LiveGame> games_;
  size_t records_ = 0;
};

}  // namespace miva
