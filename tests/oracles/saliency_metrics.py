"""Scores maps with pysaliency.

Usage: saliency_metrics.py CASES.json                          prints five metrics for each case
       saliency_metrics.py MAPS.npy TRUTHS.npy FIXATED.json    prints the ms that they take for each map
"""

import json
import sys
import time
from pathlib import Path
from unittest.mock import MagicMock

import numpy as np

# pysaliency imports its deep models, which the metrics do not need.
sys.modules["pysaliency.external_models"] = MagicMock()
# It calls this function by its name in NumPy 1.
vars(np).setdefault("trapz", np.trapezoid)

import pysaliency
from pysaliency import metrics
from pysaliency.numba_utils import auc_for_one_positive
from pysaliency.roc import general_roc


class Given(pysaliency.SaliencyMapModel):  # type: ignore[misc]
    def __init__(self, values: list[list[float]]) -> None:
        super().__init__()
        self.values = np.array(values, dtype=np.float64)

    def _saliency_map(self, stimulus: object) -> object:
        return self.values


def score(file: Path) -> None:
    scores = []
    for case in json.loads(file.read_text()):
        model, truth = Given(case["map"]), np.array(case["truth"], dtype=np.float64)
        ys, xs = np.array(case["fixated"]).T
        stimuli = pysaliency.Stimuli([np.zeros(truth.shape)])
        fixations = pysaliency.Fixations.create_without_history(x=xs, y=ys, n=np.zeros(len(xs), dtype=int))
        scores.append(
            [
                model.NSS(stimuli, fixations),
                model.AUC_Judd(stimuli, fixations, jitter=False),
                model.AUC(stimuli, fixations, nonfixations="uniform", average="image"),
                metrics.CC(model.values, truth),
                metrics.SIM(model.values, truth),
            ]
        )
    print(json.dumps(scores))


def measure(maps_file: str, truths_file: str, fixated_file: str) -> None:
    """Calls its numerical functions directly, which is the fastest that it goes."""
    maps, truths = (np.load(name).astype(np.float64) for name in (maps_file, truths_file))
    cases = list(zip(maps, truths, (np.array(cells).T for cells in json.loads(Path(fixated_file).read_text()))))
    for some in (cases[:1], cases):
        began = time.perf_counter()
        for values, truth, (ys, xs) in some:
            metrics.NSS(values, xs, ys)
            if len(xs) == 1:
                auc_for_one_positive(values[ys[0], xs[0]], values.ravel())
            else:
                for judd in (0, 1):
                    general_roc(values[ys, xs], values.ravel(), judd=judd)
            metrics.CC(values, truth)
            metrics.SIM(values, truth)
    print(1000 * (time.perf_counter() - began) / len(cases))


if len(sys.argv) == 2:
    score(Path(sys.argv[1]))
else:
    measure(*sys.argv[1:])
