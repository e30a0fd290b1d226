"""Building an 8-bit ONNX graph from safetensors, which takes seconds and spares users PyTorch.

Each token is rounded to 8 bits by itself, so a text's result never depends on what else is judged.
"""

from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

Weights = NDArray[np.float32]

# Transformers keep huge values in a few features, which would leave the others little precision.
# A Hadamard matrix spreads each over 64 features, and the weights undo it (as in QuaRot).
_SPREAD = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 6) / np.float32(8)
# Larger weights would overflow the 16-bit sums of processors with AVX2 alone.
_LARGEST_WEIGHT = 64
_CONTRIB = "com.microsoft"


class Graph:
    """A graph under construction. Its values are known by name; an array becomes a constant.

    Args:
        adapter: Changes to the weights. `NAME.up` times `NAME.down` is added to `NAME.weight`,
            and any other tensor replaces that of its name.
    """

    def __init__(self, weights: Path, adapter: Mapping[str, Weights] | None = None) -> None:
        self._file: Any = safe_open(weights, "np")
        self._adapter = adapter or {}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def tensor(self, name: str) -> Weights:
        found = self._adapter[name] if name in self._adapter else self._file.get_tensor(name)
        return np.asarray(found, np.float32)

    def layer(self, name: str) -> tuple[Weights, Weights]:
        weight = self.tensor(f"{name}.weight")
        if f"{name}.up" in self._adapter:
            weight = weight + self.tensor(f"{name}.up") @ self.tensor(f"{name}.down")
        return weight, self.tensor(f"{name}.bias")

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def products(self, x: str, *matrices: Weights) -> list[str]:
        """`x`, which is (token, feature), times each (output, feature) matrix, in 8 bits."""
        blocks = self.op("MatMul", self.op("Reshape", x, [-1, len(_SPREAD)]), _SPREAD)
        spread = self.op("Reshape", blocks, [-1, matrices[0].shape[1]])
        peak = self.op("Max", self.op("ReduceMax", self.op("Abs", spread), [1]), np.float32(1e-9))
        step, zero = np.float32(1 / 127), np.uint8(128)
        rounded = self.op("QuantizeLinear", self.op("Div", spread, peak), step, zero)

        def times(matrix: Weights) -> str:
            turned = (matrix.reshape(-1, len(_SPREAD)) @ _SPREAD).reshape(matrix.shape)
            steps = np.abs(turned).max(axis=1).clip(1e-9) / np.float32(_LARGEST_WEIGHT)
            whole = np.rint(turned / steps[:, None]).astype(np.int8).T
            inputs = rounded, whole, step, steps, zero
            return self.op("Mul", self.op("MatMulIntegerToFloat", *inputs, domain=_CONTRIB), peak)

        return list(map(times, matrices))

    def heads(self, x: str, count: int) -> str:
        """(token, feature) as (head, token, feature)."""
        return self.op("Transpose", self.op("Reshape", x, [0, count, -1]), perm=[1, 0, 2])

    def merged(self, x: str) -> str:
        """The reverse of `heads`."""
        return self.op("Reshape", self.op("Transpose", x, perm=[1, 0, 2]), [0, -1])

    def swapped(self, x: str) -> str:
        return self.op("Transpose", x, perm=[0, 2, 1])

    def save(self, path: Path, inputs: Mapping[str, type], output: str) -> None:
        kinds = {float: TensorProto.FLOAT, int: TensorProto.INT64}
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            [helper.make_tensor_value_info(name, kinds[of], None) for name, of in inputs.items()],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), path)
