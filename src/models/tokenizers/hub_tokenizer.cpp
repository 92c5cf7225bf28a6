#include "models/tokenizers/hub_tokenizer.h"

#include "base/json.h"
#include "hub/hub.h"
#include "models/tokenizers/steps.h"

namespace miva {
namespace {

// For BERT and RoBERTa, transformers goes by tokenizer_config.json where that differs from tokenizer.json.
std::string with_config_obeyed(std::string bytes, const fs::path& config_file) {
  const Json config = read_json(config_file);
  const auto kind = member_or<std::string>(config, "tokenizer_class", "", config_file);
  if (!kind.empty() && !kind.starts_with("BertTokenizer") && !kind.starts_with("RobertaTokenizer")) return bytes;

  TokenizerJson json = TokenizerJson::parse(bytes, nullptr, /*allow_exceptions=*/false);
  bool is_changed = false;
  const auto obey = [&](const char* key, const char* step, const char* type, const char* setting) {
    const bool has_step = json.contains(step) && json[step].is_object() && json[step].value("type", "") == type;
    if (!has_step || !config.contains(key) || !config[key].is_boolean()) return;
    const bool wanted = config[key];
    is_changed = is_changed || json[step][setting] != wanted;
    json[step][setting] = wanted;
  };
  obey("do_lower_case", "normalizer", "BertNormalizer", "lowercase");
  obey("strip_accents", "normalizer", "BertNormalizer", "strip_accents");
  obey("tokenize_chinese_chars", "normalizer", "BertNormalizer", "handle_chinese_chars");
  obey("add_prefix_space", "pre_tokenizer", "ByteLevel", "add_prefix_space");
  return is_changed ? json.dump() : bytes;
}

}  // namespace

std::shared_ptr<const Tokenizer> load_hub_tokenizer(const std::string& model, bool is_t5) {
  const auto file = find_model_file(model, {is_t5 ? "spiece.model" : "sentencepiece.bpe.model", "tokenizer.json"});
  if (!file)
    refuse("{} has no tokenizer.json; save its tokenizer and weights to a folder with transformers, and name that",
           model);
  std::string bytes = read_bytes(*file);
  if (file->extension() == ".model")
    return read_tokenizer(is_t5 ? TokenizerKind::kSentencePiece : TokenizerKind::kXlmRSentencePiece, bytes, *file);
  if (const auto config = find_model_file(model, {"tokenizer_config.json"}))
    bytes = with_config_obeyed(std::move(bytes), *config);
  return read_tokenizer(TokenizerKind::kJson, std::move(bytes), *file);
}

}  // namespace miva
