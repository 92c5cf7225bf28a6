"""Token ids and hidden states from transformers, for the C++ encoders to be compared with.

usage: encoder.py MODEL TEXTS.json FOLDER

MODEL is a hub name, or one of TINY, which is made with random weights in FOLDER/model. TEXTS.json has two lists.
The ids of each text under "ids" are printed, and FOLDER/expected.safetensors gets "hidden.N" for each under "hidden".
FOLDER/saved gets the tokenizer as transformers saves it.
"""

import json
import sys
from pathlib import Path

import sentencepiece
import tokenizers
import torch
import transformers as hf
from safetensors.torch import load_file, save_file

TEXT = Path(__file__).parents[2] / "LICENSE"
T5 = {"vocab_size": 512, "d_model": 32, "d_kv": 12, "d_ff": 48, "num_layers": 2, "num_heads": 3}
BERT = {"vocab_size": 512, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}
SPECIAL_IDS = dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 1)
MODERN = BERT | SPECIAL_IDS | {"num_hidden_layers": 3, "local_attention": 10, "initializer_range": 0.2}
BIASED = {"norm_bias": True, "attention_bias": True, "mlp_bias": True, "global_attn_every_n_layers": 2}
TINY = {
    "t5": lambda: hf.T5ForConditionalGeneration(hf.T5Config(**T5)),
    "gated_t5": lambda: hf.T5EncoderModel(hf.T5Config(**T5, feed_forward_proj="gated-gelu")),
    "gated_relu_t5": lambda: hf.T5EncoderModel(hf.T5Config(**T5, dense_act_fn="relu", is_gated_act=True)),
    "gelu_t5": lambda: hf.T5EncoderModel(hf.T5Config(**T5, dense_act_fn="gelu")),
    "bert": lambda: hf.BertForMaskedLM(hf.BertConfig(**BERT)),
    "cased_bert": lambda: hf.BertModel(hf.BertConfig(**BERT, hidden_act="relu", layer_norm_eps=1e-3)),
    "roberta": lambda: hf.RobertaModel(hf.RobertaConfig(**BERT, type_vocab_size=1)),
    "xlm_r": lambda: hf.XLMRobertaForMaskedLM(hf.XLMRobertaConfig(**BERT, type_vocab_size=1)),
    "modern_bert": lambda: hf.ModernBertForMaskedLM(hf.ModernBertConfig(**MODERN)),
    "biased_modern_bert": lambda: hf.ModernBertModel(hf.ModernBertConfig(**MODERN, **BIASED, local_rope_theta=50.0)),
}


def write_sentencepiece(path, **special_ids):
    with path.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            input=TEXT, model_writer=file, vocab_size=200, minloglevel=2, **special_ids
        )


def write_wordpiece(folder, cased):
    learned = tokenizers.BertWordPieceTokenizer(lowercase=not cased)
    learned.train_from_iterator([TEXT.read_text(), "zoë 狼人 我是 🐺 σς"], 400, min_frequency=1, show_progress=False)
    hf.BertTokenizer(learned.get_vocab()).save_pretrained(folder)
    # Only this file says that it is cased, and transformers goes by it.
    config = json.loads((folder / "tokenizer_config.json").read_text())
    (folder / "tokenizer_config.json").write_text(json.dumps(config | {"do_lower_case": not cased}))


def write_bpe(folder, modern):
    learned = tokenizers.ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    learned.train([str(TEXT)], 500, special_tokens=specials, show_progress=False)
    model = json.loads(learned.to_str())["model"]
    tokenizer = hf.RobertaTokenizer(model["vocab"], [tuple(merge) for merge in model["merges"]])
    if modern:
        backend = tokenizer.backend_tokenizer
        backend.normalizer = tokenizers.normalizers.NFC()
        backend.add_tokens(["  ", "   ", tokenizers.AddedToken("3.5", lstrip=True, rstrip=True, normalized=False)])
        tokenizer = hf.PreTrainedTokenizerFast(tokenizer_object=backend)
    tokenizer.save_pretrained(folder)


def make_tiny(kind, folder):
    torch.manual_seed(0)
    model = TINY[kind]()
    with torch.no_grad():
        # Biases and norms start as zeros and ones, which would hide a mix-up.
        for parameter in model.parameters():
            parameter += 0.05 * torch.randn_like(parameter)
    model.save_pretrained(folder, max_shard_size="40KB" if kind in ("t5", "modern_bert") else "1GB")
    if kind.endswith("t5"):
        write_sentencepiece(folder / "spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    elif kind == "xlm_r":
        write_sentencepiece(folder / "sentencepiece.bpe.model")
    elif kind in ("bert", "cased_bert"):
        write_wordpiece(folder, cased=kind == "cased_bert")
    else:
        write_bpe(folder, modern=kind != "roberta")
    if kind == "bert":
        old_names = {
            name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta"): tensor
            for name, tensor in load_file(folder / "model.safetensors").items()
        }
        save_file(old_names, folder / "model.safetensors", {"format": "pt"})


def main():
    name, texts, folder = sys.argv[1], json.loads(Path(sys.argv[2]).read_text()), Path(sys.argv[3])
    if name in TINY:
        make_tiny(name, folder / "model")
        name = str(folder / "model")
    tokenizer = hf.AutoTokenizer.from_pretrained(name)
    tokenizer.save_pretrained(folder / "saved")
    t5 = hf.AutoConfig.from_pretrained(name).model_type == "t5"
    model = (hf.T5EncoderModel if t5 else hf.AutoModel).from_pretrained(name, dtype=torch.float32).eval()
    expected = {}
    for number, text in enumerate(texts["hidden"]):
        with torch.no_grad():
            hidden = model(input_ids=torch.tensor([tokenizer(text).input_ids])).last_hidden_state
        expected[f"hidden.{number}"] = hidden[0].contiguous()
    save_file(expected, folder / "expected.safetensors")
    print(json.dumps([tokenizer(text).input_ids for text in texts["ids"]]))


if __name__ == "__main__":
    main()
