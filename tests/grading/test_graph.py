"""The 8-bit products that all the judge's models are built from."""

import numpy as np
import pytest
from safetensors.numpy import save_file

from callgauge.errors import InputError
from callgauge.grading.local.encoder_graphs import build_roberta
from callgauge.grading.local.excerpts import in_turns, within
from callgauge.grading.local.graph import Graph
from callgauge.models.graph import GraphBuilder
from callgauge.models.onnx import session


def multiplier(folder, matrix, adapter=None):
    save_file({"one.weight": matrix, "one.bias": matrix[:, 0].copy()}, folder / "w.safetensors")
    graph = Graph(folder / "w.safetensors", adapter)
    graph.save(folder / "g.onnx", {"x": float}, *graph.products("x", graph.layer("one")[0]))
    network = session(folder / "g.onnx")
    return lambda x: network.run(None, {"x": x})[0]


def error(found, exact):
    return np.linalg.norm(found - exact) / np.linalg.norm(exact)


@pytest.mark.parametrize("seed", range(3))
def test_a_huge_feature_leaves_the_others_their_precision(tmp_path, seed):
    chance = np.random.default_rng(seed)
    matrix, x = (chance.standard_normal((rows, 256), np.float32) for rows in (96, 20))
    x[:, 7], matrix[:, 7] = 60, 0
    multiply = multiplier(tmp_path, matrix)
    assert error(multiply(x), x @ matrix.T) < 0.07
    assert np.allclose(multiply(x[3:4]), multiply(x)[3:4], atol=0.2)


def test_the_largest_values_do_not_overflow(tmp_path):
    # Spread out, one feature in 64 puts every input and weight at its peak.
    matrix = np.tile(np.eye(1, 64, dtype=np.float32), (16, 4))
    assert error(multiplier(tmp_path, matrix)(matrix), matrix @ matrix.T) < 0.01


def test_an_adapter_is_added_to_its_weights(tmp_path):
    chance = np.random.default_rng(0)
    shapes = (32, 64), (32, 2), (2, 64), (5, 64)
    matrix, up, down, x = (chance.standard_normal(shape, np.float32) for shape in shapes)
    multiply = multiplier(tmp_path, matrix, {"one.up": up, "one.down": down})
    assert error(multiply(x), x @ (matrix + up @ down).T) < 0.03


def test_a_graph_has_named_outputs_and_weights_in_half_precision(tmp_path):
    graph, weights = GraphBuilder(), np.float32([0.1, 0.2])
    graph.op("Split", graph.op("Mul", "x", graph.half(weights)), outputs=["a", "b"], num_outputs=2)
    graph.save(path := tmp_path / "a.onnx", {"x": float}, "a", "b")
    found = session(path, 1).run(["a", "b"], {"x": np.ones(2, np.float32)})
    assert np.array_equal(np.concatenate(found), weights.astype(np.float16))


def test_another_embedding_model_is_refused(tmp_path):
    places = {"embeddings.position_embeddings.weight": np.zeros((512, 4), np.float32)}
    save_file(places, tmp_path / "w.safetensors")
    with pytest.raises(InputError, match="not the weights of ibm-granite"):
        build_roberta(tmp_path / "w.safetensors", {}, tmp_path / "g.onnx")


def test_each_statement_gets_its_nearest_part_before_any_gets_its_second():
    nearness = np.array([[0.1, 0.2, 0.8, 0.9], [0.9, 0.1, 0.3, 0.2]], np.float32)
    assert within(25, [10, 4, 10, 10], in_turns(nearness)) == [0, 1, 3]
