"""BERT encoders with 8-bit weights in ONNX Runtime. Each maps a text's tokens to their mean state.

On a CPU they are about twice as fast as torch, and spare the seconds that importing it takes.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from samekind._util.arrays import Floats

# Weights use 7 bits. With 8, sums overflow on processors that lack VNNI instructions:
# https://onnxruntime.ai/docs/performance/model-optimizations/quantization.html
LARGEST_WEIGHT = 63
_CONTRIB = "com.microsoft"


class ExportedBert:
    """A model that is published as a quantised ONNX file."""

    def __init__(self, file: str) -> None:
        self._session = _session(file)

    def __call__(self, tokens: list[int]) -> Floats:
        ids = np.array([tokens], dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return self._session.run(["last_hidden_state"], feed)[0][0].mean(axis=0)


class QuantisedBert:
    """A model that is published for torch. Its graph is built in memory, in under a second."""

    def __init__(self, config_file: str, weights_file: str) -> None:
        config, weights = json.loads(Path(config_file).read_bytes()), load_file(weights_file)
        self._words = weights["embeddings.word_embeddings.weight"]
        self._positions = (
            weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self._session = _session(_Graph(config, weights).serialised())

    def __call__(self, tokens: list[int]) -> Floats:
        embedded = self._words[tokens] + self._positions[: len(tokens)]
        return self._session.run(None, {"embedded": embedded[None]})[0][0].mean(axis=0)


def _session(model: str | bytes) -> onnxruntime.InferenceSession:
    """Start a single-threaded session for a model, given as a file name or as bytes."""
    onnxruntime.disable_telemetry_events()  # in case it was started before samekind
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class _Graph:
    """Builds BERT's layers as ONNX nodes. Each method returns the name of its output."""

    def __init__(self, config: dict[str, Any], weights: dict[str, Floats]) -> None:
        self._config, self._weights = config, weights
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def serialised(self) -> bytes:
        states = self._normalised("embedded", "embeddings")
        for n in range(self._config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.layer.{n}")
        shape: list[int | str] = [1, "tokens", self._config["hidden_size"]]
        first, last = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
            for name in ("embedded", states)
        )
        graph = helper.make_graph(self._nodes, "bert", [first], [last], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def _layer(self, states: str, name: str) -> str:
        heads = self._config["num_attention_heads"]
        parts = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        projected = (self._dense(states, part) for part in parts)
        attended = self._node("MultiHeadAttention", *projected, domain=_CONTRIB, num_heads=heads)
        states = self._residual(states, attended, f"{name}.attention.output")
        widened = self._dense(states, f"{name}.intermediate.dense")
        activated = self._node("Gelu", widened, domain=_CONTRIB)
        return self._residual(states, activated, f"{name}.output")

    def _residual(self, states: str, change: str, name: str) -> str:
        added = self._node("Add", states, self._dense(change, f"{name}.dense"))
        return self._normalised(added, name)

    def _normalised(self, states: str, name: str) -> str:
        scale, bias = self._parameters(f"{name}.LayerNorm")
        epsilon = self._config["layer_norm_eps"]
        return self._node("LayerNormalization", states, scale, bias, epsilon=epsilon)

    def _dense(self, states: str, name: str) -> str:
        """Add a linear layer, with one quantisation step for each of its outputs."""
        weights, bias = self._parameters(name)
        steps = np.abs(weights).max(axis=1) / np.float32(LARGEST_WEIGHT)
        whole = np.rint(weights.T / steps).astype(np.int8)
        return self._node("DynamicQuantizeMatMul", states, whole, steps, "", bias, domain=_CONTRIB)

    def _parameters(self, name: str) -> tuple[Floats, Floats]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [own if isinstance(own, str) else self._constant(own) for own in inputs]
        output = f"node {len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant {len(self._constants)}"))
        return self._constants[-1].name
