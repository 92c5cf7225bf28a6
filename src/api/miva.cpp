#include "miva/miva.h"

#include "base/error.h"
#include "infer/conversation.h"
#include "models/torch_modes.h"

namespace miva::api {
namespace {

// Our own exception is no part of the API.
template <class Work>
auto with_standard_errors(const Work& work) {
  try {
    const auto modes = plain_torch_modes();
    return work();
  } catch (const InputError& error) {
    throw std::invalid_argument(error.what());
  }
}

miva::Line inner_line(const Line& line) {
  miva::Line given{.speaker = line.speaker, .text = line.text, .timestamp = line.timestamp};
  given.set_modality(kFace, line.face);
  given.set_modality(kBody, line.body);
  for (const auto& [name, values] : line.modalities) {
    if (given.modalities.contains(name)) throw std::invalid_argument("the line has " + name + " twice; leave one out");
    given.set_modality(name, values);
  }
  return given;
}

Verdict public_verdict(const NamedVerdict& verdict) {
  return {verdict.veracity,
          {verdict.probabilities.begin(), verdict.probabilities.end()},
          verdict.strategies,
          verdict.reasoning};
}

}  // namespace

struct Model::State {
  Predictor predictor;
};

Model::Model(const std::filesystem::path& path, const std::string& device, const std::string& precision)
    : state_(with_standard_errors([&] {
        const Device chosen = choose_device(device);
        return std::make_shared<State>(Predictor(path, {chosen, choose_precision(precision, chosen)}));
      })) {}

std::vector<std::string> Model::classes() const { return state_->predictor.spec().schema.classes; }

std::vector<std::string> Model::strategies() const { return state_->predictor.spec().schema.strategies; }

struct Game::State : Conversation {
  using Conversation::Conversation;
};

Game::Game(const Model& model, const std::vector<std::string>& players)
    : state_(with_standard_errors([&] { return std::make_unique<State>(model.state_->predictor, Roster{players}); })) {}

Game::Game(Game&& other) noexcept = default;
Game& Game::operator=(Game&& other) noexcept = default;
Game::~Game() = default;

Verdict Game::add(const Line& line) {
  return with_standard_errors([&] { return public_verdict(state_->add(inner_line(line), line.numbers)); });
}

Verdict Game::judge(const Line& line) const {
  return with_standard_errors([&] { return public_verdict(state_->judge(inner_line(line), line.numbers)); });
}

void Game::add_event(const Event& event) {
  with_standard_errors(
      [&] { state_->add(miva::Event{event.kind, {.speaker = event.speaker}, event.targets, event.outcome}); });
}

std::map<std::string, std::map<std::string, double>> Game::players() const {
  std::map<std::string, std::map<std::string, double>> players;
  for (const auto& [player, teams] : with_standard_errors([&] { return state_->players(); }))
    players[player] = {teams.begin(), teams.end()};
  return players;
}

}  // namespace miva::api
