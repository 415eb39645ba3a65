"""A BERT model's published weights as an 8-bit ONNX graph, so that no build or server needs PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from shinar.release.arrays import Array

WEIGHTS = "model.safetensors"

# Seven bits: with eight, the sums of AVX2's integer products overflow.
_WEIGHT_RANGE = 63
_LARGE_BYTES = 1 << 23
_FUSED = "com.microsoft"


class _Graph:
    def __init__(self, weights: dict[str, Array], epsilon: float) -> None:
        self.weights = weights
        self.epsilon = epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [output := f"node{len(self.nodes)}"], **attributes))
        return output

    def _constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(value, name := f"constant{len(self.constants)}"))
        return name

    def joined(self, layers: list[str], part: str) -> Array:
        return np.concatenate([self.weights[f"{layer}.{part}"] for layer in layers]).astype(np.float32)

    def dense(self, source: str, *layers: str) -> str:
        codes, scales = _quantised(self.joined([*layers], "weight"), _WEIGHT_RANGE)
        bias = self.joined([*layers], "bias")
        return self.add("DynamicQuantizeMatMul", source, codes.T.copy(), scales, "", bias, domain=_FUSED)

    def normalised(self, source: str, residual: str, layer: str) -> str:
        gain, bias = self.joined([layer], "weight"), self.joined([layer], "bias")
        return self.add("LayerNormalization", self.add("Add", source, residual), gain, bias, epsilon=self.epsilon)


def _quantised(rows: Array, most: int) -> tuple[Array, Array]:
    scales = np.maximum(np.abs(rows).max(1), 1e-12).astype(np.float32) / np.float32(most)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


def is_bert(model: Path) -> bool:
    config = _config(model) if (model / WEIGHTS).exists() else {}
    return (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")


def _config(model: Path) -> Any:
    return json.loads((model / "config.json").read_text(encoding="utf-8"))


def convert(model: Path, target: Path, most_layers: int) -> None:
    """The graph takes `input_ids` with no padding, and gives each token's state after the last layer kept."""
    config = _config(model)
    weights = {name.removeprefix("bert."): value for name, value in load_file(model / WEIGHTS).items()}
    graph = _Graph(weights, config["layer_norm_eps"])

    codes, scales = _quantised(weights["embeddings.word_embeddings.weight"], 127)
    words = graph.add("Cast", graph.add("Gather", codes, "input_ids"), to=TensorProto.FLOAT)
    words = graph.add("Mul", words, graph.add("Gather", scales[:, None], "input_ids"))
    table = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    length = graph.add("Shape", "input_ids", start=1)
    places = graph.add("Slice", table.astype(np.float32), np.array([0]), length)
    state = graph.normalised(words, places, "embeddings.LayerNorm")

    for number in range(min(most_layers, config["num_hidden_layers"])):
        layer = f"encoder.layer.{number}"
        joined = graph.dense(state, *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")))
        graph.nodes.append(helper.make_node("Split", [joined], parts := [joined + x for x in "qkv"], axis=2))
        heard = graph.add("MultiHeadAttention", *parts, num_heads=config["num_attention_heads"], domain=_FUSED)
        heard = graph.dense(heard, f"{layer}.attention.output.dense")
        state = graph.normalised(heard, state, f"{layer}.attention.output.LayerNorm")
        wide = graph.add("Gelu", graph.dense(state, f"{layer}.intermediate.dense"), domain=_FUSED)
        state = graph.normalised(graph.dense(wide, f"{layer}.output.dense"), state, f"{layer}.output.LayerNorm")

    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["rows", "tokens"])]
    outputs = [helper.make_tensor_value_info(state, TensorProto.FLOAT, None)]
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    whole = helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants)
    # A large vocabulary goes into a file of its own, which is memory-mapped and so shared between processes.
    apart: dict[str, Any] = {"location": f"{target.stem}.words", "size_threshold": _LARGE_BYTES}
    onnx.save(
        helper.make_model(whole, opset_imports=versions, ir_version=8), target, save_as_external_data=True, **apart
    )
