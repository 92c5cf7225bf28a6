"""Token ids and hidden states from transformers, for the C++ encoder to be compared with.

usage: encoder.py MODEL TEXTS.json FOLDER

MODEL is a hub name, or one of TINY, which is made with random weights in FOLDER/model.
FOLDER/expected.safetensors gets "ids.N" and "hidden.N" for each text.
"""

import json
import sys
from pathlib import Path

import sentencepiece
import torch
import transformers as hf
from safetensors.torch import save_file

T5 = {"vocab_size": 256, "d_model": 32, "d_kv": 12, "d_ff": 48, "num_layers": 2, "num_heads": 3}
BERT = {"vocab_size": 256, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}
TINY = {
    "t5": lambda: hf.T5ForConditionalGeneration(hf.T5Config(**T5)),
    "gated_t5": lambda: hf.T5EncoderModel(hf.T5Config(**T5, feed_forward_proj="gated-gelu")),
    "gated_relu_t5": lambda: hf.T5EncoderModel(hf.T5Config(**T5, dense_act_fn="relu", is_gated_act=True)),
    "gelu_t5": lambda: hf.T5EncoderModel(hf.T5Config(**T5, dense_act_fn="gelu")),
    "bert": lambda: hf.BertModel(hf.BertConfig(**BERT)),
    "xlm_r": lambda: hf.XLMRobertaForMaskedLM(hf.XLMRobertaConfig(**BERT, type_vocab_size=1)),
}


def make_tiny(kind, folder):
    torch.manual_seed(0)
    model = TINY[kind]()
    with torch.no_grad():
        # Biases and norms start as zeros and ones, which would hide a mix-up.
        for parameter in model.parameters():
            parameter += 0.05 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    t5 = kind.endswith("t5")
    with (folder / ("spiece.model" if t5 else "sentencepiece.bpe.model")).open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            input=Path(__file__).parents[2] / "LICENSE",
            model_writer=file,
            vocab_size=200,
            minloglevel=2,
            **({"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1} if t5 else {}),
        )


def main():
    name, texts, folder = sys.argv[1], json.loads(Path(sys.argv[2]).read_text()), Path(sys.argv[3])
    if name in TINY:
        make_tiny(name, folder / "model")
        name = str(folder / "model")
    t5 = hf.AutoConfig.from_pretrained(name).model_type == "t5"
    tokenizer = (hf.T5Tokenizer if t5 else hf.XLMRobertaTokenizer).from_pretrained(name)
    model = (hf.T5EncoderModel if t5 else hf.AutoModel).from_pretrained(name, dtype=torch.float32).eval()
    expected = {}
    for number, text in enumerate(texts):
        ids = torch.tensor(tokenizer(text).input_ids)
        with torch.no_grad():
            expected[f"hidden.{number}"] = model(input_ids=ids[None]).last_hidden_state[0].contiguous()
        expected[f"ids.{number}"] = ids
    save_file(expected, folder / "expected.safetensors")


if __name__ == "__main__":
    main()
