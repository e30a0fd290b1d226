"""Writing an ONNX graph node by node, which spares users PyTorch."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper

CONTRIB = "com.microsoft"
# An 8-bit number n stands for (n - ZERO) * STEP.
STEP, ZERO = np.float32(1 / 127), np.uint8(128)


class GraphBuilder:
    """A graph under construction. Its values are known by name; an array becomes a constant."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: Any, outputs: Sequence[str] = (), **attributes: Any) -> str:
        """Add a node, and return the name of its first output."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = outputs or [f"v{len(self._nodes)}"]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs[0]

    def half(self, weights: Any) -> str:
        """A constant that is stored in half precision, and used in full."""
        return self.op("Cast", np.asarray(weights, np.float16), to=TensorProto.FLOAT)

    def _constant(self, value: Any) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def quantized(self, x: str) -> tuple[str, str]:
        """Each row of `x` in 8 bits, as a share of its own peak; and those peaks."""
        peak = self.op("Max", self.op("ReduceMax", self.op("Abs", x), [1]), np.float32(1e-9))
        return self.op("QuantizeLinear", self.op("Div", x, peak), STEP, ZERO), peak

    def save(self, path: Path, inputs: Mapping[str, type], *outputs: str) -> None:
        """Write it. Each input is of `float` or of `int`."""
        kinds = {float: TensorProto.FLOAT, int: TensorProto.INT64}
        graph = self.graph(
            path.stem,
            [helper.make_tensor_value_info(name, kinds[of], None) for name, of in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(CONTRIB, 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), path)

    def graph(
        self, name: str, inputs: Sequence[ValueInfoProto], outputs: Sequence[ValueInfoProto]
    ) -> onnx.GraphProto:
        return helper.make_graph(self._nodes, name, inputs, outputs, self._constants)
