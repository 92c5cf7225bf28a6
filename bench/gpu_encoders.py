"""Encoders of the real ones' shapes with random weights, for a machine that cannot download them."""

import shutil
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers


def write_encoders(folder: Path, pieces: Path) -> dict[str, Path]:
    """Flan-T5-small, and multilingual MiniLM with an eighth of its vocabulary. `pieces` is a SentencePiece model."""
    torch.manual_seed(1)
    t5 = transformers.T5Config(
        vocab_size=32128, d_model=512, d_kv=64, d_ff=1024, num_layers=8, num_heads=6, feed_forward_proj="gated-gelu"
    )
    bert = transformers.BertConfig(
        vocab_size=32128, hidden_size=384, num_hidden_layers=12, num_attention_heads=12, intermediate_size=1536
    )
    transformers.T5EncoderModel(t5).save_pretrained(folder / "t5")
    transformers.BertModel(bert).save_pretrained(folder / "minilm")
    shutil.copyfile(pieces, folder / "t5/spiece.model")
    shutil.copyfile(pieces, folder / "minilm/sentencepiece.bpe.model")
    return {"T5": folder / "t5", "MiniLM": folder / "minilm"}


def word_tokenizer(games: list[list[str]]) -> Any:
    """For the peers: a token for each word, which is no more than our pieces give."""
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token="<unk>"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    trainer = tokenizers.trainers.WordLevelTrainer(special_tokens=["<pad>", "<unk>"], show_progress=False)
    words.train_from_iterator((line for game in games for line in game), trainer)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, pad_token="<pad>", model_input_names=["input_ids", "attention_mask"]
    )
