"""The default encoders in ONNX Runtime, with 8-bit weights. All three are MiniLM models.

On a CPU this is about twice as fast as torch, and spares the seconds that importing it takes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import joblib
import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from samekind._util.arrays import Floats

#: A model's parameters, by the names and in the layout that torch gives them.
Weights = dict[str, Floats]

HEADS, EPSILON = 12, 1e-12
# Weights use 7 bits. With 8, sums overflow on processors that lack VNNI instructions:
# https://onnxruntime.ai/docs/performance/model-optimizations/quantization.html
LARGEST_WEIGHT = 64
# Tokens in one run. Fewer waste time on fetching the weights, and more are no faster.
BATCH_TOKENS = 256
_STEP, _ZERO = np.array(1 / 127, np.float32), np.array(128, np.uint8)
_CONTRIB = "com.microsoft"


class Bert:
    """Maps each text's tokens to their mean state. No vector depends on the other texts."""

    def __init__(self, weights: Weights) -> None:
        self._words = weights["embeddings.word_embeddings.weight"]
        self._positions = (
            weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        onnxruntime.disable_telemetry_events()  # in case it was started before samekind
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # each core runs a batch of its own
        self._session = onnxruntime.InferenceSession(
            _Graph(weights).serialised(),
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps that it fuses
        )

    def __call__(self, texts: Sequence[list[int]]) -> Floats:
        vectors = np.empty((len(texts), self._words.shape[1]), np.float32)

        def encode(batch: list[int]) -> None:
            tokens = np.array([texts[i] for i in batch])
            embedded = self._words[tokens] + self._positions[: tokens.shape[1]]
            vectors[batch] = self._session.run(None, {"embedded": embedded})[0].mean(axis=1)

        with ThreadPoolExecutor(joblib.cpu_count()) as pool:
            list(pool.map(encode, _batches(texts)))
        return vectors


def _batches(texts: Sequence[list[int]]) -> Iterator[list[int]]:
    """Yield the positions of texts that are equally long, and so need no padding."""
    by_length = defaultdict(list)
    for i, tokens in enumerate(texts):
        by_length[len(tokens)].append(i)
    for length, alike in by_length.items():
        size = max(1, BATCH_TOKENS // length)
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def exported_weights(file: str) -> Weights:
    """Read the parameters from a model that is published as a quantised ONNX file."""
    graph = onnx.load(file).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for name in [name.removesuffix("_scale") for name in stored if name.endswith("_scale")]:
        whole = stored[f"{name}_quantized"].astype(np.float32)
        stored[name] = (whole - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]
    # A product's matrix has only a number, but its node is named after the layer.
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            layer = ".".join(node.name.split("/")[1:-1])
            stored[f"{layer}.weight"] = stored[node.input[1].removesuffix("_quantized")].T
    return stored


class _Graph:
    """Builds BERT's layers as ONNX nodes. Each method returns the name of its output."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def serialised(self) -> bytes:
        states = self._normalised("embedded", "embeddings")
        for n in range(sum(name.endswith("query.weight") for name in self._weights)):
            states = self._layer(states, f"encoder.layer.{n}")
        shape = ["texts", "tokens", "dimensions"]
        first, last = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
            for name in ("embedded", states)
        )
        graph = helper.make_graph(self._nodes, "bert", [first], [last], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def _layer(self, states: str, name: str) -> str:
        rounded, parts = self._rounded(states), ("query", "key", "value")
        projected = (self._dense(*rounded, f"{name}.attention.self.{part}") for part in parts)
        attended = self._node("MultiHeadAttention", *projected, domain=_CONTRIB, num_heads=HEADS)
        states = self._residual(states, attended, f"{name}.attention.output")
        widened = self._dense(*self._rounded(states), f"{name}.intermediate.dense")
        activated = self._node("Gelu", widened, domain=_CONTRIB)
        return self._residual(states, activated, f"{name}.output")

    def _residual(self, states: str, change: str, name: str) -> str:
        added = self._node("Add", states, self._dense(*self._rounded(change), f"{name}.dense"))
        return self._normalised(added, name)

    def _normalised(self, states: str, name: str) -> str:
        scale, bias = self._parameters(f"{name}.LayerNorm")
        return self._node("LayerNormalization", states, scale, bias, epsilon=EPSILON)

    def _rounded(self, states: str) -> tuple[str, str]:
        """Return each token's state in 8 bits, and the size that it was divided by for that.

        ONNX Runtime's own quantisation has one size for a whole batch, which is less exact, and
        would make a text's vector depend on its companions.
        """
        sizes = self._node("ReduceMax", self._node("Abs", states), axes=[-1])
        scaled = self._node("Mul", states, self._node("Reciprocal", sizes))
        return self._node("QuantizeLinear", scaled, _STEP, _ZERO), sizes

    def _dense(self, rounded: str, sizes: str, name: str) -> str:
        """Add a linear layer, with one quantisation step for each of its outputs."""
        weights, bias = self._parameters(name)
        steps = np.abs(weights).max(axis=1) / np.float32(LARGEST_WEIGHT)
        whole = np.rint(weights.T / steps).astype(np.int8)
        product = self._node(
            "MatMulIntegerToFloat", rounded, whole, _STEP, steps, _ZERO, domain=_CONTRIB
        )
        return self._node("Add", self._node("Mul", product, sizes), bias)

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
