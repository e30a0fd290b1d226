"""Write the telephone-band network of Silero VAD to `src/callgauge/speech/silero/`.

    python -m pip download --no-deps silero-vad==6.3
    python scripts/extract_detector.py silero_vad-6.3-py3-none-any.whl

The weights are Silero's own 8 kHz model, unchanged but for half precision. The graph is ours. It
starts from spectra, takes many steps of many clips at once, and has matrix products in place of
convolutions, which over four frames are too small to run well.
"""

import sys
import zipfile
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from callgauge.models.graph import GraphBuilder
from callgauge.speech.network import GRAPH, STEP, WIDTH
from callgauge.speech.spectrum import BINS

STRIDES = (1, 2, 2, 1)
# PyTorch's gates are input, forget, cell and output. This is ONNX's order of them.
GATES = [0, 3, 1, 2]


def convolve(graph, rows, kernel, bias, frames, stride):
    """A zero-padded convolution of width 3, and its ReLU, on `rows` of `frames` end to end."""
    outputs, inputs, _ = kernel.shape
    parts = []
    for centre in range(0, frames, stride):
        first, stop = max(centre - 1, 0), min(centre + 2, frames)
        taps = kernel[:, :, first - centre + 1 : stop - centre + 1].T.reshape(-1, outputs)
        heard = rows
        if stop - first < frames:
            heard = graph.op("Slice", rows, [first * inputs], [stop * inputs], [1])
        parts.append(graph.op("Relu", graph.op("Gemm", heard, graph.half(taps), graph.half(bias))))
    return graph.op("Concat", *parts, axis=1) if parts[1:] else parts[0]


def build(weights):
    """The model that `speech.network` runs."""
    graph, frames = GraphBuilder(), STEP
    rows = graph.op("Reshape", "spectra", [-1, STEP * BINS])
    for layer, stride in enumerate(STRIDES):
        kernel, bias = (weights[f"encoder.{layer}.reparam_conv.{n}"] for n in ("weight", "bias"))
        rows = convolve(graph, rows, kernel, bias, frames, stride)
        frames //= stride
    shape = graph.op("Shape", "spectra", end=2)
    steps = graph.op("Reshape", rows, graph.op("Concat", shape, [WIDTH], axis=0))
    lstm = {
        name: weights[f"decoder.rnn.{name}"].reshape(4, WIDTH, -1)[GATES].reshape(1, 4 * WIDTH, -1)
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    }
    biases = np.hstack([lstm["bias_ih"], lstm["bias_hh"]])[..., 0]
    states = graph.op(
        "LSTM",
        steps,
        *map(graph.half, (lstm["weight_ih"], lstm["weight_hh"], biases)),
        *("", "hidden", "cell"),
        outputs=["states", "new_hidden", "new_cell"],
        hidden_size=WIDTH,
    )
    states = graph.op("Relu", graph.op("Reshape", states, [-1, WIDTH]))
    output, bias = (weights[f"decoder.decoder.2.{name}"] for name in ("weight", "bias"))
    logits = graph.op("Gemm", states, graph.half(output.reshape(WIDTH, 1)), graph.half(bias))
    graph.op("Sigmoid", graph.op("Reshape", logits, [-1]), outputs=["chances"])

    def described(**shapes):
        return [helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in shapes.items()]

    memory = (1, "clips", WIDTH)
    inputs = described(spectra=("steps", "clips", STEP * BINS), hidden=memory, cell=memory)
    outputs = described(chances=("rows",), new_hidden=memory, new_cell=memory)
    return helper.make_model_gen_version(
        graph.graph("vad", inputs, outputs),
        opset_imports=[helper.make_opsetid("", 17)],
    )


def tensors(graph):
    yield from graph.initializer
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.type == onnx.AttributeProto.GRAPH:
                yield from tensors(attribute.g)


def main(wheel):
    with zipfile.ZipFile(wheel) as archive:
        model = onnx.load_from_string(archive.read("silero_vad/data/silero_vad.onnx"))
        licence = next(name for name in archive.namelist() if name.endswith("LICENSE"))
        GRAPH.with_name("LICENSE").write_bytes(archive.read(licence))
    ours = build(
        {
            tensor.name.removeprefix("8k/"): numpy_helper.to_array(tensor)
            for tensor in tensors(model.graph)
            if tensor.name.startswith("8k/")
        }
    )
    onnx.checker.check_model(ours, full_check=True)
    onnx.save(ours, GRAPH)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
