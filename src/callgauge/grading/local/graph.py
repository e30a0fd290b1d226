"""Building an 8-bit ONNX graph from safetensors, which takes seconds and spares users PyTorch.

Each token is rounded to 8 bits by itself, so a text's result never depends on what else is judged.
"""

from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from callgauge.models.graph import CONTRIB, STEP, ZERO, GraphBuilder

Weights = NDArray[np.float32]

# Transformers keep huge values in a few features, which would leave the others little precision.
# A Hadamard matrix spreads each over 64 features, and the weights undo it (as in QuaRot).
_SPREAD = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 6) / np.float32(8)
# Larger weights would overflow the 16-bit sums of processors with AVX2 alone.
_LARGEST_WEIGHT = 64


class Graph(GraphBuilder):
    """A graph with the weights of one of the judge's models.

    Args:
        adapter: Changes to the weights. `NAME.up` times `NAME.down` is added to `NAME.weight`,
            and any other tensor replaces that of its name.
    """

    def __init__(self, weights: Path, adapter: Mapping[str, Weights] | None = None) -> None:
        self._file: Any = safe_open(weights, "np")
        self._adapter = adapter or {}
        super().__init__()

    def tensor(self, name: str) -> Weights:
        found = self._adapter[name] if name in self._adapter else self._file.get_tensor(name)
        return np.asarray(found, np.float32)

    def layer(self, name: str) -> tuple[Weights, Weights]:
        weight = self.tensor(f"{name}.weight")
        if f"{name}.up" in self._adapter:
            weight = weight + self.tensor(f"{name}.up") @ self.tensor(f"{name}.down")
        return weight, self.tensor(f"{name}.bias")

    def products(self, x: str, *matrices: Weights) -> list[str]:
        """`x`, which is (token, feature), times each (output, feature) matrix, in 8 bits."""
        blocks = self.op("MatMul", self.op("Reshape", x, [-1, len(_SPREAD)]), _SPREAD)
        spread = self.op("Reshape", blocks, [-1, matrices[0].shape[1]])
        rounded, peak = self.quantized(spread)

        def times(matrix: Weights) -> str:
            turned = (matrix.reshape(-1, len(_SPREAD)) @ _SPREAD).reshape(matrix.shape)
            steps = np.abs(turned).max(axis=1).clip(1e-9) / np.float32(_LARGEST_WEIGHT)
            whole = np.rint(turned / steps[:, None]).astype(np.int8).T
            inputs = rounded, whole, STEP, steps, ZERO
            return self.op("Mul", self.op("MatMulIntegerToFloat", *inputs, domain=CONTRIB), peak)

        return list(map(times, matrices))

    def heads(self, x: str, count: int) -> str:
        """(token, feature) as (head, token, feature)."""
        return self.op("Transpose", self.op("Reshape", x, [0, count, -1]), perm=[1, 0, 2])

    def merged(self, x: str) -> str:
        """The reverse of `heads`."""
        return self.op("Reshape", self.op("Transpose", x, perm=[1, 0, 2]), [0, -1])

    def swapped(self, x: str) -> str:
        return self.op("Transpose", x, perm=[0, 2, 1])
