#include <torch/nn/modules/rnn.h>

#include "models/history/history.h"

namespace miva {
namespace {

class Gru : public History {
 public:
  struct Options {
    int hidden_width = 128;

    void describe(Fields& fields) { fields.integer("hidden_width", hidden_width, 1, 4096); }
  };

  Gru(const ModelSpec& spec, const Options& options) {
    const int width = spec.options.width;
    const int layers = spec.options.history_layers;
    gru_ =
        register_module("gru", torch::nn::GRU(torch::nn::GRUOptions(width, options.hidden_width).num_layers(layers)));
    out_ = add_module<Linear>("out", options.hidden_width, width);
    empty_ = add_constant("empty", at::zeros({layers, 1, options.hidden_width}));
  }

  at::Tensor empty_memory() const override { return empty_; }

  // [lines, width] -> [lines, width]
  at::Tensor forward(const at::Tensor& lines, const HistoryInputs& inputs, at::Tensor& memory,
                     const Pass& pass) override {
    const at::Tensor start = memory;
    std::vector<at::Tensor> states;
    for (const at::Tensor& passage : inputs.split(lines)) {
      const auto [all, last] = gru_->forward(passage.unsqueeze(1), start);
      states.push_back(all.squeeze(1));
      memory = last;
    }
    return lines + ops::dropout(out_->forward(at::cat(states)), pass.dropout, pass);
  }

 private:
  torch::nn::GRU gru_{nullptr};
  std::shared_ptr<Linear> out_;
  at::Tensor empty_;
};

const Register<History, Gru> kGru("gru", {"history_layers"});

}  // namespace
}  // namespace miva
