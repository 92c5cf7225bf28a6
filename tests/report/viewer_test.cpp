#include "base/json.h"
#include "base/text.h"
#include "models/model.h"
#include "support/process.h"
#include "support/tiny.h"

namespace miva {
namespace {

class Viewer : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!has_program(environment("MIVA_CHROMIUM").value_or("chromium")))
      GTEST_SKIP() << "install chromium, or name it in MIVA_CHROMIUM";
  }

  Json after(const std::string& steps) const {
    constexpr const char* kTools = R"(
        const set = (id, value) => Object.assign(byId(id), {value}).dispatchEvent(new Event("input", {bubbles: true}));
        const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
        const said = () => [...document.querySelectorAll("td.said")].map((cell) => cell.firstChild.data).join(" ");)";
    return Json::parse(run_reference("browser.py", {page_, fmt::format("(() => {{ {} {} }})()", kTools, steps)}));
  }

  Scratch scratch_;
  std::string page_ = scratch_ / "r.html";
};

TEST_F(Viewer, FiltersAllGamesAndSetsSystemsSideBySide) {
  const std::string rows =
      "game_id,speaker,line,true_category,Truthfulness,pred_veracity\n"
      "a,Ana,one,Defense,FALSE,TRUE\na,Bo,two,Evidence,TRUE,TRUE\nb,Ana,three,Evidence,TRUE,FALSE\nb,Bo,four,Defense,"
      "FALSE,NEUTRAL\n";
  succeed({"report", scratch_.write("x.csv", rows),
           scratch_.write("y.csv", replace_all(rows, "FALSE,NEUTRAL", "FALSE,FALSE")), "--out", page_});
  EXPECT_EQ(after(R"(
      const seen = [texts("#lines th").join(), said()];
      for (const [id, value] of [["show", "missed"], ["system", 1], ["show", "alarms"], ["show", "disagreements"], ["show", ""], ["speaker", "Bo"],
                                 ["strategy", evalSets[0].strategies.indexOf("Defense")], ["speaker", ""], ["strategy", ""], ["words", "T"]]) {
        set(id, value);
        seen.push(said());
      }
      document.querySelectorAll("#lines .link")[1].click();
      return [...seen, said(), texts(".sought .said").join()];)"),
            Json::array({"Speaker,Line and explanation,Gold,x,y", "one two", "one four", "one", "three", "four",
                         "one two three four", "two four", "four", "one four", "one two three four", "two three",
                         "three four", "three"}));
}

// The file of a model's predictions must tell the same stories as the model, and its chart the beliefs that it quotes.
TEST_F(Viewer, ShowsTheModelsOwnStoriesAndBeliefsAndNoModerator) {
  const fs::path game = scratch_.write(
      "night.csv", "Speaker,Line\nModerator,Wake up.\nAna,I was the Seer.\nCy,I was the Robber.\nBo,I was the Seer.\n");
  const Predictor predictor = random_predictor();
  Model model(predictor.spec(), predictor.model().tokenizer,
              StoredWeights{stored_tensors(*predictor.model().network), ""});
  model.spec.thresholds.class_offsets = {0, 0, -1000};  // a neutral line would quote nothing
  save_model(model, scratch_ / "model");
  succeed({"predict", scratch_ / "model", game, "--out", scratch_ / "p.csv", "--page", page_});
  const std::string steps = R"(
      document.querySelectorAll(".line")[3].onpointerenter();
      return {names: texts(".belief b"), lists: texts(".belief li"), bo: texts(".reading")[2], quote: texts("td.said .faint")[3]};)";
  const Json own = after(steps);
  EXPECT_EQ(own["names"], Json::array({"Ana", "Cy", "Bo"}));
  EXPECT_EQ(own["lists"], Json::array({"line 2 claims Seer", "line 4 Bo: I was the Seer.", "line 3 claims Robber",
                                       "line 4 claims Seer", "line 2 Ana: I was the Seer."}));
  const std::string quote = own["quote"];
  const std::string belief = fmt::format("Seer {}%", std::stoi(quote.substr(quote.find("P(dealt Seer) 0.") + 16, 2)));
  EXPECT_THAT(own["bo"].get<std::string>(), AllOf(HasSubstr("Suspicion"), HasSubstr(belief)));

  fs::remove(page_);
  succeed({"report", scratch_ / "p.csv", "--out", page_});
  const Json of_file = after(steps);
  EXPECT_EQ(of_file["lists"], own["lists"]);
  EXPECT_EQ(of_file["bo"], belief);
}

}  // namespace
}  // namespace miva
