#include "models/encoders/text_encoder.h"

#include "base/text.h"

namespace miva {

TextEncoder::TextEncoder(const EncoderShape& shape)
    : shape_(shape),
      words_(add_parameter("words", {shape.vocabulary, shape.width}, {.deviation = 1})),
      seats_(add_parameter("seats", {kSeats, shape.width}, {.deviation = 1})) {}

at::Tensor TextEncoder::embed(const PackedText& text) const {
  const at::Tensor as_words = at::embedding(words_, text.ids.clamp_min(0));
  const at::Tensor as_seats = at::embedding(seats_, (-text.ids - 1).clamp_min(0));
  return at::where(text.ids.lt(0).unsqueeze(-1), as_seats, as_words);
}

int TextEncoder::layer_of(const std::string& name) const {
  const auto parts = split(name, ".");
  if (parts[0] == "words" || parts[0] == "seats" || parts[0] == "embedding_norm") return 0;
  if (parts[0] == "blocks") return std::stoi(std::string(parts.at(1))) + 1;
  return shape_.layers + 1;
}

void TextEncoder::keep_only_for_prediction(Precision precision) const {
  for (const auto& module : modules(/*include_self=*/false)) {
    if (auto* linear = module->as<Linear>()) linear->keep_only_for_prediction(precision);
  }
}

std::map<std::string, EncoderFamily>& encoder_families() {
  static std::map<std::string, EncoderFamily> families;
  return families;
}

std::shared_ptr<TextEncoder> make_encoder(const EncoderShape& shape) {
  if (!encoder_families().contains(shape.family))
    refuse("the model's encoder is of the family {}; use a build of miva that has it", quote(shape.family));
  return encoder_families().at(shape.family).make(shape);
}

}  // namespace miva
