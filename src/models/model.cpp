#include "models/model.h"

#include <fmt/ranges.h>

#include "base/digest.h"
#include "base/json.h"
#include "base/output.h"
#include "base/text.h"
#include "game/one_night/oracle.h"
#include "models/formats/export.h"
#include "models/legibility.h"

namespace miva {

std::vector<HeardLine> hear_game(const Game& game, const Model& model) {
  refuse_illegible(game, model.spec.schema, model.tokenizer);
  Listener listener(roster_for(game.table, model.spec), model.spec.schema, model.tokenizer, model.spec.priors);
  const auto oracle = model.spec.options.track == Track::kOracle ? std::optional<Oracle>(game) : std::nullopt;
  std::vector<HeardLine> lines;
  for (const Line& line : game.table.lines) {
    lines.push_back(listener.hear(line));
    if (oracle) oracle->add_features(listener.ledger(), listener.seating(), lines.back().state);
  }
  return lines;
}

Roster roster_for(const Table& table, const ModelSpec& spec) {
  return spec.roster_from_speakers ? roster_of(table, spec.schema.text_version) : table.roster;
}

std::string weights_digest(const NamedTensors& weights) {
  Digest digest;
  for (const auto& [name, tensor] : weights) {
    const at::Tensor plain = tensor.detach().cpu().contiguous();
    digest.add(fmt::format("{} {}", name, plain.sizes().vec()))
        .add({static_cast<const char*>(plain.const_data_ptr()), plain.nbytes()});
  }
  return digest.hex();
}

Json model_json(const Model& model) {
  Json json = spec_json(model.spec);
  const Json digests = {{"weights.safetensors", weights_digest(model.parameters.named())},
                        {"tokenizer.model", Digest().add(model.tokenizer.model()).hex()},
                        {"model.json", Digest().add(json_text(json, -1)).hex()}};
  json["digests"] = digests;
  return json;
}

void save_model(const Model& model, const fs::path& folder) {
  const OutputFolder files(folder, {"model.json", "tokenizer.model", "weights.safetensors"});
  write_file(files.draft() / "tokenizer.model", model.tokenizer.model());
  write_safetensors(files.draft() / "weights.safetensors", model.parameters.named());
  write_json(files.draft() / "model.json", model_json(model));
  files.commit();
}

std::unique_ptr<Model> load_model(const fs::path& path) {
  if (fs::is_regular_file(path)) return load_export(path);
  if (fs::exists(path / "provenance.json") && !fs::exists(path / "summary.json")) {
    refuse("{} has not finished training; finish it with --resume{}", path.string(),
           fs::exists(path / "model.json") ? ". To use its best epoch so far, copy model.json, tokenizer.model and "
                                             "weights.safetensors into a folder of their own"
                                           : "");
  }
  if (!fs::exists(path / "model.json")) {
    refuse("{} holds no trained model (it has no model.json); name the folder of a finished `miva train`, or an export",
           path.string());
  }
  const Json description = read_json(path / "model.json");
  check_format(description, kModelFormat, (path / "model.json").string());  // a newer release may have other files
  return assemble_model(description, read_bytes(path / "tokenizer.model"),
                        read_safetensors(path / "weights.safetensors"), path.string());
}

std::unique_ptr<Model> assemble_model(const Json& description, std::string pieces, const NamedTensors& weights,
                                      const std::string& place) {
  ModelSpec spec = read_spec(description, place + "/model.json");
  const auto check = [&](const char* file, const std::string& digest) {
    if (member(member(description, "digests", place), file, place) == digest) return;
    refuse("{}/{} is damaged or edited, or belongs to another model; get the whole model again", place, file);
  };
  if (description["version"] > 1 || description.contains("digests")) {
    Json rest = description;
    rest.erase("digests");
    check("model.json", Digest().add(json_text(rest, -1)).hex());
    check("tokenizer.model", Digest().add(pieces).hex());
    check("weights.safetensors", weights_digest(weights));
  }
  Tokenizer tokenizer(std::move(pieces), spec.encoder.id_layout(), place + "/tokenizer.model");
  if (tokenizer.size() > spec.encoder.vocabulary) {
    refuse("{}/tokenizer.model has more pieces than the model embeds; it belongs to another run", place);
  }
  auto model = std::make_unique<Model>(std::move(spec), std::move(tokenizer));
  model->parameters.load("", weights, place + "/weights.safetensors");
  const NamedTensors used = model->parameters.named();
  for (const auto& [name, tensor] : weights) {
    if (!used.contains(name))
      refuse("{}/weights.safetensors has {}, for which model.json has no place; the two files do not belong together",
             place, quote(name));
  }
  return model;
}

}  // namespace miva
