"""Runs a model folder's ONNX files under onnxruntime, on features worked out here from the docs.

Usage: run_onnx.py menu FOLDER TABLE.csv      prints each trial's time; every trial is encoded, as in the paper
       run_onnx.py attention FOLDER RECORDING.json MODE OUT.npy
       run_onnx.py picture FOLDER PIXELS.npy OUT.npy
       run_onnx.py graph FILE.onnx INPUTS.json OUT.npy
"""

import csv
import json
import math
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

GROUPS = ["G1", "G2", "G3", "G4", "G5", "G6", "G7", "G8", "text", "other"]
ORGANISATIONS = ["unordered", "alphabetical", "semantic"]
Json = dict[str, Any]


def session(file: Path) -> Any:
    onnx.checker.check_model(str(file), full_check=True)
    return onnxruntime.InferenceSession(file)


def run(graph: Any, **inputs: Any) -> Any:
    return graph.run(None, {name: np.asarray(value, dtype=np.float32) for name, value in inputs.items()})[0]


def menu(folder: Path, table: Path) -> None:
    """For one sequence on one sorted menu, whose labels are single words of the table, and not alike."""
    lines = (folder / "menu-words.txt").read_text().splitlines()
    words = {word: numbers for word, *numbers, _ in map(str.split, lines)}
    # No group, no heading, sorted, no coherence, above the fold, and unlike the target.
    layout = [0, 0, 1, 0, 0, 0]
    trials = list(csv.DictReader(table.open()))
    items = [
        [
            [place == int(trial["target_position"]), (len(label) - 8) / 8, *map(float, words[label.lower()]), *layout]
            for trial in trials
        ]
        for place, label in enumerate(trials[0]["items"].split("|"), 1)
    ]
    state = np.zeros((1, len(trials), 16))
    encodings = run(session(folder / "menu-encoder.onnx"), items=items, first_hidden=state, first_cell=state)[0]
    contexts = [
        [trial["organisation"] == name for name in ORGANISATIONS] + [trial["input"] == "touch"] for trial in trials
    ]
    tasks, state = np.hstack([encodings, contexts])[:, None], np.zeros((1, 1, 32))
    times = run(session(folder / "menu-predictor.onnx"), tasks=tasks, first_hidden=state, first_cell=state)
    print(json.dumps(times.ravel().tolist()))


def latest(track: list[list[Any]], t: float) -> list[Any] | None:
    return next((sample[1:] for sample in reversed(track) if sample[0] <= t and sample[1] is not None), None)


def frame(
    recording: Json, mode: str, t: float, step: float
) -> tuple[list[tuple[int, list[float], float]], list[float]]:
    """For a recording whose boxes last, lie apart on the screen and never scroll, and whose focus is stated."""
    marks = [(0, [-1e6, -1e6, 1e6, 1e6], 1.0)]
    for region in recording["regions"]:
        x, y, width, height = region["box"]
        marks.append((1 + GROUPS.index(region["group"]), [x, y, x + width, y + height], 1.0))
    points: list[tuple[int, Any]] = []
    clock = [0.0] * len(GROUPS)
    if mode == "static":
        for channel, track in enumerate([recording["mouse"], recording["caret"]], 11):
            points += {(channel, (x // 8 * 8 + 4, y // 8 * 8 + 4)) for _, x, y in track if x is not None}
    elif mode != "layout":
        taps = range(-10, 11 if mode == "offline" else 1)
        points += enumerate(
            (latest(recording[name], t + tap * step) for name in ["mouse", "caret"] for tap in taps), 11
        )
    if mode == "offline":
        clock[0] = t / recording["duration_ms"]
    if mode == "online":
        for (start, group), (end, _) in zip(recording["focus"], [*recording["focus"][1:], (math.inf, None)]):
            if group:
                clock[GROUPS.index(group)] += max(0, min(end, t) - start) / t
    strength = 2 * math.pi * (recording["screen"]["px_per_degree"] / 8) ** 2
    return marks + [
        (channel, [at[0] - 4, at[1] - 4, at[0] + 4, at[1] + 4], strength) for channel, at in points if at
    ], clock


def attention(folder: Path, file: Path, mode: str, out: Path) -> None:
    recording, graph = json.loads(file.read_text()), session(folder / f"attention-{mode}.onnx")
    screen, duration = recording["screen"], recording["duration_ms"]
    step = float(graph.get_modelmeta().custom_metadata_map["step_ms"]) if mode == "online" else duration / 200
    xs, ys = (np.arange(math.ceil(screen[side] / 8)) * 8 + 4 for side in ["width", "height"])
    maps = []
    for index in range(200 if mode in ("offline", "online") else 1):
        marks, clock = frame(recording, mode, (index + 0.5) / 200 * duration, step)
        strengths = np.zeros((len(marks), graph.get_inputs()[1].shape[1]))
        for row, (channel, _, strength) in enumerate(marks):
            strengths[row, channel] = strength
        edges = [edges for _, edges, _ in marks]
        maps.append(
            run(graph, edges=edges, strengths=strengths, clock=clock, xs=xs, ys=ys, sigma=[screen["px_per_degree"]])
        )
    np.save(out, np.squeeze(maps))


def picture(folder: Path, pixels: Path, out: Path) -> None:
    """For the first screen of a page, given as [row, column, colour] with levels from 0 to 255."""
    colours = (np.load(pixels) / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    backbone = session(folder / "attention-pixels-backbone.onnx")
    layers = backbone.run(None, {"picture": colours.transpose(2, 0, 1)[None].astype(np.float32)})
    names = [output.name for output in backbone.get_outputs()]

    def nearness(places: int, cells: int) -> Any:
        at = (np.arange(cells) + 0.5) / cells * (places - 1)
        return np.maximum(0, 1 - abs(at - np.arange(places)[:, None]))

    rows = len(colours) // 16
    columns = len(colours[0]) // 16
    places = np.einsum("ar,bc->abrc", nearness(6, rows), nearness(8, columns)).reshape(1, 48, rows, columns)
    scores = run(session(folder / "attention-pixels-head.onnx"), places=places, **dict(zip(names, layers)))[0, 0]
    np.save(out, np.exp(scores - scores.max()))


if sys.argv[1] == "menu":
    menu(Path(sys.argv[2]), Path(sys.argv[3]))
elif sys.argv[1] == "picture":
    picture(Path(sys.argv[2]), Path(sys.argv[3]), Path(sys.argv[4]))
elif sys.argv[1] == "graph":
    np.save(sys.argv[4], run(session(Path(sys.argv[2])), **json.loads(Path(sys.argv[3]).read_text())))
else:
    attention(Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4], Path(sys.argv[5]))
