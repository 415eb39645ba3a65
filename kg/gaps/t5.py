"""A T5 model's published weights as an 8-bit CTranslate2 model. That library's own converter needs PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

from shinar.release.arrays import Array

FILES = ["config.json", "spiece.model", "model.safetensors"]
# Beside the converted model: what to put before a sentence, by language.
PROMPTS = "prompts.json"

_TASK = "translation_en_to_"


def convert(model: Path, target: Path) -> None:
    config = json.loads((model / "config.json").read_text(encoding="utf-8"))
    if config.get("model_type") != "t5":
        raise ValueError(f"It is a {config.get('model_type')} model, not a T5")
    weights = {name: value.astype(np.float32) for name, value in load_file(model / "model.safetensors").items()}
    gated = config.get("feed_forward_proj", "relu") != "relu"
    spec = TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers", config["num_layers"])),
        config["num_heads"],
        activation=Activation.GELUTanh if gated else Activation.RELU,
        ffn_glu=gated,
        relative_attention_bias=True,
        rms_norm=True,
    )
    words = weights["shared.weight"]
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = words
    spec.decoder.projection.weight = weights.get("lm_head.weight", words)
    if config.get("tie_word_embeddings", True):
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        _fill(stack, name, weights, config.get("relative_attention_max_distance", 128))

    pieces = SentencePieceProcessor(str(model / "spiece.model"))
    vocabulary = [pieces.id_to_piece(n) if n < len(pieces) else f"<unused {n}>" for n in range(len(words))]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = vocabulary[config["decoder_start_token_id"]]
    spec.validate()
    spec.optimize("int8")
    spec.save(str(target))
    for side in ("source", "target"):
        shutil.copyfile(model / "spiece.model", target / f"{side}.spm")
    tasks = config.get("task_specific_params", {})
    prompts = {name.removeprefix(_TASK): task["prefix"] for name, task in tasks.items() if name.startswith(_TASK)}
    (target / PROMPTS).write_text(json.dumps(prompts), encoding="utf-8")


def _fill(stack: Any, side: str, weights: dict[str, Array], distance: int) -> None:
    def joined(prefix: str, parts: str) -> Array:
        return np.concatenate([weights[f"{prefix}.{part}.weight"] for part in parts])

    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights[f"{side}.final_layer_norm.weight"]
    for number, layer in enumerate(stack.layer):
        block = f"{side}.block.{number}.layer"
        attentions = [(layer.self_attention, "SelfAttention", ["qkv", "o"])]
        attentions += [(layer.attention, "EncDecAttention", ["q", "kv", "o"])] if side == "decoder" else []
        for place, (attention, name, groups) in enumerate(attentions):
            attention.queries_scale = 1.0
            attention.layer_norm.gamma = weights[f"{block}.{place}.layer_norm.weight"]
            for linear, parts in zip(attention.linear, groups, strict=True):
                linear.weight = joined(f"{block}.{place}.{name}", parts)
        # Only the first layer stores the bias that all use.
        bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        layer.self_attention.relative_attention_bias = bias
        layer.self_attention.relative_attention_max_distance = np.int32(distance)
        last = f"{block}.{len(attentions)}"
        layer.ffn.layer_norm.gamma = weights[f"{last}.layer_norm.weight"]
        for linear, name in (("linear_0", "wi"), ("linear_0", "wi_0"), ("linear_0_noact", "wi_1"), ("linear_1", "wo")):
            if (weight := weights.get(f"{last}.DenseReluDense.{name}.weight")) is not None:
                getattr(layer.ffn, linear).weight = weight
