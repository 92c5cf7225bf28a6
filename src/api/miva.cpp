#include "miva/miva.h"

#include "base/error.h"
#include "data/labels.h"
#include "infer/predictor.h"

namespace miva::api {
namespace {

// Our own exception is no part of the API.
template <class Work>
auto with_standard_errors(const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw std::invalid_argument(error.what());
  }
}

}  // namespace

struct Model::State {
  Predictor predictor;
};

Model::Model(const std::filesystem::path& path, const std::string& device)
    : state_(with_standard_errors(
          [&] { return std::make_shared<State>(Predictor(path, /*cache_vectors=*/false, choose_device(device))); })) {}

std::vector<std::string> Model::classes() const { return state_->predictor.spec().schema.classes; }

std::vector<std::string> Model::strategies() const { return state_->predictor.spec().schema.strategies; }

struct Game::State {
  State(const Predictor& predictor, const Roster& roster) : spec(&predictor.spec()), live(predictor, roster) {}

  const ModelSpec* spec;  // which `live` keeps alive
  LiveGame live;
  size_t lines = 0;
};

Game::Game(const Model& model, const std::vector<std::string>& players)
    : state_(with_standard_errors([&] {
        check_roster({players}, "the players");
        return std::make_unique<State>(model.state_->predictor, Roster{players});
      })) {}

Game::Game(Game&& other) noexcept = default;
Game& Game::operator=(Game&& other) noexcept = default;
Game::~Game() = default;

Verdict Game::add(const Line& line) {
  const miva::Verdict heard = with_standard_errors([&] {
    return state_->live.add_unchecked(
        {.speaker = line.speaker, .text = line.text, .timestamp = line.timestamp, .face = line.face, .body = line.body},
        line.numbers, fmt::format("line {}", state_->lines + 1));
  });
  ++state_->lines;
  const Schema& schema = state_->spec->schema;
  const Label label = decide(heard, state_->spec->thresholds);
  Verdict verdict{.veracity = format_veracity(label.veracity, schema), .reasoning = heard.reasoning};
  for (size_t i = 0; const double probability : calibrated(heard, state_->spec->thresholds.calibration))
    verdict.probabilities[schema.classes[i++]] = probability;
  const Strategies used = label.strategies.value_or(Strategies());
  for (size_t i = 0; i < used.size(); ++i) {
    if (used[i]) verdict.strategies.push_back(schema.strategies[i]);
  }
  return verdict;
}

}  // namespace miva::api
