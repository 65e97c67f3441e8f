"""Scores maps with pysaliency. Reads a JSON list of cases, and prints five metrics for each."""

import json
import sys
from pathlib import Path
from unittest.mock import MagicMock

import numpy as np

# pysaliency imports its deep models, which the metrics do not need.
sys.modules["pysaliency.external_models"] = MagicMock()
# It calls this function by its name in NumPy 1.
vars(np).setdefault("trapz", np.trapezoid)

import pysaliency
from pysaliency import metrics


class Given(pysaliency.SaliencyMapModel):  # type: ignore[misc]
    def __init__(self, values: list[list[float]]) -> None:
        super().__init__()
        self.values = np.array(values, dtype=np.float64)

    def _saliency_map(self, stimulus: object) -> object:
        return self.values


scores = []
for case in json.loads(Path(sys.argv[1]).read_text()):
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
