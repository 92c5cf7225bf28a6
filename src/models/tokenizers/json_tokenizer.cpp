#include "models/tokenizers/json_tokenizer.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "models/tokenizers/steps.h"

namespace miva {
namespace {

// Tokens such as [MASK], which are found in a text before it is cut into words.
class AddedTokens {
 public:
  void add(const std::string& text, const TokenizerJson& json) {
    if (text.empty()) return;
    const Token token{text, id_of(json.at("id")), json.value("lstrip", false), json.value("rstrip", false)};
    const auto is_shorter = [&](const Token& other) { return other.text.size() < text.size(); };
    tokens_.insert(std::ranges::find_if(tokens_, is_shorter), token);
    first_bytes_ += text.front();
  }

  // Adds the id of each token in `text`, and hands what lies between them to `encode_rest`.
  void encode(std::string_view text, Encoded& into, const std::function<void(std::string_view)>& encode_rest) const {
    for (size_t at = 0; (at = text.find_first_of(first_bytes_, at)) != std::string_view::npos;) {
      const auto starts_here = [&](const Token& token) { return text.substr(at).starts_with(token.text); };
      const auto token = std::ranges::find_if(tokens_, starts_here);
      if (token == tokens_.end()) {
        ++at;
        continue;
      }
      const std::string_view before = token->takes_space_before ? trim_end(text.substr(0, at)) : text.substr(0, at);
      if (!before.empty()) encode_rest(before);
      into.ids.push_back(token->id);
      text.remove_prefix(at + token->text.size());
      if (token->takes_space_after) text = trim_start(text);
      at = 0;
    }
    if (!text.empty()) encode_rest(text);
  }

 private:
  struct Token {
    std::string text;
    int id = 0;
    bool takes_space_before = false;
    bool takes_space_after = false;
  };

  static std::string_view trim_start(std::string_view text) {
    for (const auto& [code, bytes] : characters_of(text)) {
      if (!is_white_space(code)) break;
      text.remove_prefix(bytes.size());
    }
    return text;
  }

  static std::string_view trim_end(std::string_view text) {
    for (auto rest = characters_of(text); !rest.empty() && is_white_space(rest.back().code); rest.pop_back())
      text.remove_suffix(rest.back().bytes.size());
    return text;
  }

  std::vector<Token> tokens_;  // the longest first
  std::string first_bytes_;
};

SubwordModel read_subword_model(const TokenizerJson& json, const std::string& place) {
  // The earliest files do not name the type, and only its keys show it.
  const char* implied = "Unigram";
  if (json.contains("max_input_chars_per_word")) implied = "WordPiece";
  if (json.contains("merges")) implied = "BPE";
  const std::string type = json.value("type", implied);
  if (type == "WordPiece") return read_wordpiece(json);
  if (type == "BPE") return read_bpe(json, place);
  if (type == "Unigram") return read_unigram(json, place);
  refuse_tokenizer(place, "the model " + quote(type));
}

// The ids around a text.
struct Frame {
  std::optional<int> opening;
  int closing = 0;
};

Frame read_frame(const TokenizerJson& json, const std::string& place) {
  const std::string type = json.is_null() ? "none" : json.at("type").get<std::string>();
  if (type == "BertProcessing" || type == "RobertaProcessing")
    return {id_of(json.at("cls").at(1)), id_of(json.at("sep").at(1))};
  if (type != "TemplateProcessing") refuse_tokenizer(place, "the post-processor " + quote(type));
  const TokenizerJson& parts = json.at("single");
  const auto special_id = [&](const TokenizerJson& part) {
    return id_of(json.at("special_tokens").at(part.at("SpecialToken").at("id").get<std::string>()).at("ids").at(0));
  };
  if (parts.size() == 2 && parts[0].contains("Sequence")) return {std::nullopt, special_id(parts[1])};
  if (parts.size() == 3 && parts[1].contains("Sequence")) return {special_id(parts[0]), special_id(parts[2])};
  refuse_tokenizer(place, "a template that does not end a text in one token");
}

class JsonTokenizer : public Tokenizer {
 public:
  JsonTokenizer(std::string bytes, const TokenizerJson& json, const std::string& place)
      : Tokenizer(TokenizerKind::kJson, std::move(bytes)),
        normalize_(read_normalizer(json.at("normalizer"), place)),
        pre_tokenize_(read_pre_tokenizer(json.at("pre_tokenizer"), place)),
        model_(read_subword_model(json.at("model"), place)),
        frame_(read_frame(json.at("post_processor"), place)),
        size_(std::max({model_.size, frame_.opening.value_or(0) + 1, frame_.closing + 1})) {
    for (const TokenizerJson& token : json.at("added_tokens")) {
      const std::string text = token.at("content");
      if (is_switched_on(token, "single_word")) refuse_tokenizer(place, "single_word for the token " + quote(text));
      if (token.value("normalized", false)) {
        normalized_tokens_.add(normalize_(text), token);
      } else {
        raw_tokens_.add(text, token);
      }
      size_ = std::max(size_, id_of(token.at("id")) + 1);
    }
  }

  std::vector<int> encode(std::string_view text) const override { return encoded(text).ids; }
  size_t count_unknown_letters(std::string_view text) const override { return encoded(text).unknown_letters; }
  std::optional<int> opening() const override { return frame_.opening; }
  int closing() const override { return frame_.closing; }
  int size() const override { return size_; }

 private:
  Encoded encoded(std::string_view text) const {
    Encoded result;
    const auto encode_words = [&](std::string_view normalized) {
      std::vector<std::string> words;
      pre_tokenize_(normalized, words);
      for (const std::string& word : words) model_.encode(word, result);
    };
    raw_tokens_.encode(text, result, [&](std::string_view raw) {
      normalized_tokens_.encode(normalize_(std::string(raw)), result, encode_words);
    });
    return result;
  }

  Normalizer normalize_;
  PreTokenizer pre_tokenize_;
  SubwordModel model_;
  Frame frame_;
  int size_;
  AddedTokens raw_tokens_;
  AddedTokens normalized_tokens_;
};

}  // namespace

std::shared_ptr<const Tokenizer> read_json_tokenizer(std::string bytes, const std::string& place) {
  try {
    const TokenizerJson json = TokenizerJson::parse(bytes);
    return std::make_shared<JsonTokenizer>(std::move(bytes), json, place);
  } catch (const TokenizerJson::exception& error) {
    refuse("{} is not a whole tokenizer.json ({}); it may be a Git LFS pointer, so get it again", place, error.what());
  }
}

}  // namespace miva
