"""A tiny BERT with random weights, in the files that the Hugging Face Hub has, and BERT's plain definition."""

import json
import re
import string

import numpy as np
from lexicon import CORPUS, SYNSETS
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

WIDTH, HEADS, LAYERS = 32, 4, 2
WORDS = sorted(set(re.findall("[a-z]{2,}", f"{SYNSETS} {CORPUS}".lower())))
LETTERS = [mark + letter for mark in ("", "##") for letter in string.ascii_lowercase]
VOCABULARY = {piece: number for number, piece in enumerate(["[UNK]", "[CLS]", "[SEP]", ".", *LETTERS, *WORDS])}


def write_model(folder):
    random, weights = np.random.default_rng(0), {}
    for name, rows in {"word": len(VOCABULARY), "position": 512, "token_type": 2}.items():
        weights[f"embeddings.{name}_embeddings.weight"] = random.normal(0, 1 if name == "word" else 0.2, (rows, WIDTH))
    norms = ["embeddings.LayerNorm"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        square = ("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense")
        shapes = dict.fromkeys(square, (WIDTH, WIDTH)) | {
            "intermediate.dense": (64, WIDTH),
            "output.dense": (WIDTH, 64),
        }
        for name, shape in shapes.items():
            weights[f"{layer}.{name}.weight"] = random.normal(0, 0.15, shape)
            weights[f"{layer}.{name}.bias"] = random.normal(0, 0.1, shape[0])
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
    for name in norms:
        weights[f"{name}.weight"], weights[f"{name}.bias"] = random.normal(1, 0.1, WIDTH), random.normal(0, 0.1, WIDTH)
    save_file({name: value.astype(np.float32) for name, value in weights.items()}, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(
        json.dumps(config | {"num_attention_heads": HEADS, "num_hidden_layers": LAYERS})
    )

    tokenizer = Tokenizer(models.WordPiece(VOCABULARY))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing([{"ids": [1]}, {"seq": "A"}, {"ids": [2]}])
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def plain_states(folder, words):
    weights = load_file(folder / "model.safetensors")
    ids = [VOCABULARY[piece] for piece in ("[CLS]", *words, "[SEP]")]

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalised(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, position, kind = (
        weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    state = normalised(word[ids] + position[: len(ids)] + kind[0], "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        query, key, value = (
            dense(state, f"{layer}.attention.self.{part}").reshape(len(ids), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        heard = softmax(query @ key.swapaxes(1, 2) / np.sqrt(WIDTH / HEADS), axis=2) @ value
        heard = dense(heard.swapaxes(0, 1).reshape(state.shape), f"{layer}.attention.output.dense")
        state = normalised(state + heard, f"{layer}.attention.output")
        wide = dense(state, f"{layer}.intermediate.dense")
        state = normalised(
            state + dense(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output"
        )
    return state[1:-1]
