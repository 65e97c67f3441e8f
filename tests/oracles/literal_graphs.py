"""Writes the papers' graphs as they describe them, with the shipped weights, and the cases that tests/product/peers.rs times.

Usage: literal_graphs.py SHIPPED OUT
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, compose, helper, numpy_helper

shipped, out = Path(sys.argv[1]), Path(sys.argv[2])
rng = np.random.default_rng(9)
cases: list[dict[str, Any]] = []


def tensor(values: Any) -> list[Any]:
    return [list(np.shape(values)), np.asarray(values, dtype=np.float32).ravel().tolist()]


def save(name: str, nodes: list[Any], inputs: dict[str, Any], output: str, constants: list[Any]) -> None:
    """With fixed sizes, which is the peer's best case."""
    given = [helper.make_tensor_value_info(key, TensorProto.FLOAT, np.shape(value)) for key, value in inputs.items()]
    graph = helper.make_graph(
        nodes, name, given, [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)], constants
    )
    onnx.save(helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 13)]), out / name)


def constant(name: str, values: Any, kind: Any = np.float32) -> Any:
    return numpy_helper.from_array(np.asarray(values, dtype=kind), name)


def menu(length: int, trials: int) -> None:
    """Every trial's menu goes through the encoder."""
    lines = map(str.split, (shipped / "menu-words.txt").read_text().splitlines())
    words = {word: list(map(float, numbers)) for word, *numbers in lines if word.isascii() and word.isalpha()}
    labels, targets = rng.choice(list(words), length, replace=False).tolist(), rng.integers(length, size=trials)
    items = [
        [[place == target, (len(label) - 8) / 8, *words[label]] for target in targets]
        for place, label in enumerate(labels)
    ]
    encoder, predictor = (
        compose.add_prefix_graph(onnx.load(shipped / f"menu-{part}.onnx").graph, part[0])
        for part in ["encoder", "predictor"]
    )
    between = [
        helper.make_node("Transpose", ["eencodings"], ["by_trial"], perm=[1, 0, 2]),
        helper.make_node("Concat", ["by_trial", "context"], ["ptasks"], axis=2),
    ]
    states = [
        constant(f"{part}first_{state}", np.zeros(shape))
        for part, shape in [("e", (1, trials, 16)), ("p", (1, 1, 32))]
        for state in ["hidden", "cell"]
    ]
    inputs, file = {"eitems": items, "context": [[[1, 0, 0, 1]]] * trials}, f"menu-{length}-{trials}.onnx"
    save(
        file,
        [*encoder.node, *between, *predictor.node],
        inputs,
        "ptimes_ms",
        [*encoder.initializer, *predictor.initializer, *states],
    )
    name = f"menu of {length} items, {trials} trials, the paper's graph"
    cases.append(
        {
            "name": name,
            "file": file,
            "inputs": {key: tensor(value) for key, value in inputs.items()},
            "menu": [labels, targets.tolist()],
        }
    )


def attention() -> None:
    """Each of the offline model's 52 channels is a binary map that is blurred, at 1920 x 1200."""
    rows, columns, sigma, reach, point = 150, 240, 5.0, 22, 100
    boxes = {
        "G1": [75, 40, 90, 10],
        "G2": [75, 52, 90, 40],
        "G3": [44, 40, 29, 13],
        "G5": [167, 40, 29, 6],
        "G6": [75, 94, 29, 8],
    }
    tracks = rng.integers([30, 30], [columns - 30, rows - 30], size=(2, 21, 2))
    maps = np.zeros((1, 52, rows, columns))
    for group, (x, y, width, height) in boxes.items():
        maps[0, int(group[1]) - 1, y : y + height, x : x + width] = 1
    for channel, (x, y) in enumerate(tracks.reshape(-1, 2), 10):
        maps[0, channel, y, x] = 2 * math.pi * sigma**2
    edges = [math.erf((cell - 0.5) / sigma / math.sqrt(2)) / 2 for cell in range(-reach, reach + 2)]
    kernel = np.tile(np.diff(edges), (52, 1, 1, 1))
    weights = next(
        numpy_helper.to_array(it)
        for it in onnx.load(shipped / "attention-offline.onnx").graph.initializer
        if it.name == "weights"
    )[point]
    nodes = [
        helper.make_node("Conv", ["maps", "across"], ["half"], group=52, pads=[0, reach, 0, reach]),
        helper.make_node("Conv", ["half", "down"], ["blurred"], group=52, pads=[reach, 0, reach, 0]),
        helper.make_node("Conv", ["blurred", "weights", "bias"], ["map"]),
    ]
    constants = [
        constant("across", kernel),
        constant("down", kernel.swapaxes(2, 3)),
        constant("weights", weights[1:].reshape(1, -1, 1, 1)),
        constant("bias", weights[:1]),
    ]
    save("attention.onnx", nodes, {"maps": maps}, "map", constants)
    mouse, caret = (
        [[(point - 10 + tap) * 100, 8 * int(x) + 4, 8 * int(y) + 4] for tap, (x, y) in enumerate(track)]
        for track in tracks
    )
    regions = [{"group": group, "box": [8 * cells for cells in box]} for group, box in boxes.items()]
    recording = {
        "format": "recording/1",
        "id": "r",
        "duration_ms": 20_000,
        "screen": {"width": 1920, "height": 1200},
        "regions": regions,
        "mouse": mouse,
        "caret": caret,
    }
    (out / "recording.json").write_text(json.dumps(recording))
    cases.append(
        {
            "name": "attention frame, the paper's graph",
            "file": "attention.onnx",
            "inputs": {"maps": tensor(maps)},
            "frame": [json.dumps(recording), point * 100 + 50],
        }
    )


def same_file(file: Path) -> None:
    sizes = {
        "length": 16,
        "tasks": 16,
        "trials": 192,
        "sequences": 1,
        "anchors": 16,
        "marks": 48,
        "rows": 150,
        "columns": 240,
    }
    degree = 40 if "mixture" in file.name else 1
    inputs = {}
    for given in onnx.load(file).graph.input:
        shape = [sizes.get(dim.dim_param, dim.dim_value) for dim in given.type.tensor_type.shape.dim]
        values = rng.random(shape)
        if given.name in ("xs", "ys"):
            values = (np.arange(shape[0]) * 8 + 4) / degree
        inputs[given.name] = tensor(
            values * {"edges": 1200, "places": 20, "sigma": 0, "clock": 0.1}.get(given.name, 1)
            + 40 * (given.name == "sigma")
        )
    cases.append({"name": f"{file.name}, the same file", "file": file.name, "inputs": inputs})


for size in [(16, 192), (8, 192), (30, 192), (16, 2000)]:
    menu(*size)
attention()
for path in sorted(shipped.glob("*.onnx")):
    same_file(path)
(out / "cases.json").write_text(json.dumps(cases))
