"""Prints each pair of menus' difference in time as JSON, computed by scipy from an exported table of trials.

Usage: differences.py TRIALS.csv paired|welch
"""

import itertools
import json
import sys

import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests


def main(file: str, test: str) -> None:
    trials = pd.read_csv(file)
    trials = trials[(trials["correct"] == 1) & (trials["usable"] == 1)]
    times = trials.pivot_table(index="participant", columns="menu", values="time_ms", aggfunc="mean")
    differences = []
    for a, b in itertools.combinations(times.columns, 2):
        if test == "paired":
            both = times[[a, b]].dropna()
            result = stats.ttest_rel(both[b], both[a])
        else:
            result = stats.ttest_ind(times[b].dropna(), times[a].dropna(), equal_var=False)
        low, high = result.confidence_interval()
        differences.append({"difference_ms": (low + high) / 2, "low_ms": low, "high_ms": high, "p": result.pvalue})
    adjusted = multipletests([difference["p"] for difference in differences], method="holm")[1]
    for difference, holm_p in zip(differences, adjusted, strict=True):
        difference["holm_p"] = holm_p
    conditions = [{"people": int(times[menu].count()), "mean_ms": times[menu].mean()} for menu in times.columns]
    print(json.dumps({"conditions": conditions, "differences": differences}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
