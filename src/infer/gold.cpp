#include "infer/gold.h"

#include "base/error.h"
#include "base/progress.h"
#include "data/corpora/named_corpus.h"
#include "data/line_table.h"
#include "runs/ancestry.h"
#include "runs/sources.h"

namespace miva {
namespace {

struct ChosenCorpus {
  Splits splits;
  std::string name;
  std::string train_on;
};

std::string corpus_name(const Config& config, const std::optional<fs::path>& data) {
  return data && find_corpus(config.data.source) == nullptr ? plain_name(*data) : config.data.source;
}

ChosenCorpus load_chosen(const CorpusChoice& choice) {
  if (choice.config && fs::is_directory(*choice.config)) {
    if (!choice.settings.empty())
      refuse("{} is a run, whose games are settled; leave out --set", choice.config->string());
    if (fs::exists(*choice.config / "sweep.json"))
      refuse("{} is a sweep, whose runs may differ in their games; name one of those", choice.config->string());
    const RunRecord record = read_run(*choice.config);
    const auto data = choice.data ? choice.data : record.sources.data;
    return {splits_of(record, data, std::nullopt), corpus_name(record.config, data), record.config.data.train_on};
  }
  std::vector<std::string> settings = choice.settings;
  const bool is_own = !choice.config && choice.data && !fs::exists(*choice.data / "mida");
  if (is_own) settings.insert(settings.begin(), "data.source=folder");
  const Config config = read_config(choice.config.value_or(""), settings);
  const auto data = data_folder(config, choice.data);
  return {load_splits(config, data), corpus_name(config, data), config.data.train_on};
}

}  // namespace

Grid exported_lines(const CorpusChoice& choice) {
  const ChosenCorpus corpus = load_chosen(choice);
  if (corpus.name == "benchmark") note("the veracity of the train and dev lines is model-labelled");
  return line_table(corpus.splits, corpus.name);
}

std::vector<EvalSet> gold_sets(const CorpusChoice& choice, bool dev_only) {
  auto [splits, name, train_on] = load_chosen(choice);
  if (dev_only) splits.tests.clear();
  if (!splits.fold.empty()) splits.tests.push_back({"the held-out fold", splits.fold});
  splits.tests.push_back({dev_name(train_on), splits.dev});
  const bool is_benchmark = name == "benchmark";
  std::vector<EvalSet> eval_sets;
  eval_sets.reserve(splits.tests.size());
  for (const TestSet& test : splits.tests) {
    eval_sets.push_back({.name = test.name,
                         .schema = splits.schema,
                         .games = test.games,
                         .simulated = splits.simulated,
                         .is_benchmark = is_benchmark,
                         .corpus = is_benchmark ? checked_corpus(test.name, test.games) : ""});
  }
  return eval_sets;
}

}  // namespace miva
