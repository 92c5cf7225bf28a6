// Follows two games at once, on one loaded model. usage: two_tables RUN_OR_EXPORT

#include <miva/miva.h>

#include <future>
#include <iostream>
#include <sstream>

namespace {

std::string follow(const miva::api::Model& model, const std::vector<miva::api::Line>& lines) {
  miva::api::Game game(model, {"Ana", "Bram", "Cleo"});
  const std::string lie = model.classes()[1];
  std::ostringstream text;
  for (const miva::api::Line& line : lines) {
    const miva::api::Verdict verdict = game.add(line);
    text << line.speaker << ": " << line.text << "  ->  " << verdict.veracity << ", P(lie) "
         << verdict.probabilities.at(lie) << '\n';
  }
  return text.str();
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) throw std::invalid_argument("usage: two_tables RUN_OR_EXPORT");
  const miva::api::Model model(arguments[1]);
  auto first = std::async(std::launch::async,
                          [&] { return follow(model, {{"Ana", "I was the Seer."}, {"Bram", "No, I was the Seer."}}); });
  auto second = std::async(std::launch::async,
                           [&] { return follow(model, {{"Cleo", "What were you, Ana?"}, {"Ana", "A Villager."}}); });
  std::cout << first.get() << '\n' << second.get();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
