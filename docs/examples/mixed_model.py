"""Compares two menus with a linear mixed model. docs/analysis.md explains it.

Usage: python mixed_model.py EXPORT_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def read_table(folder: Path, name: str) -> pd.DataFrame:
    """Reads one table of an export as text, so that a label such as "NA" stays one."""
    file = next(folder.glob(f"data/*_table-{name}_data.csv"))
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def main(folder: Path) -> None:
    trials = read_table(folder, "trials")
    people = read_table(folder, "participants")
    if (trials["simulated"] == "1").any():
        print("These data include simulated sessions.")

    inattentive = people["participant"][people["flags"].str.contains("failed_check")]
    trials = trials[~trials["participant"].isin(inattentive)]
    trials = trials[(trials["correct"] == "1") & (trials["usable"] == "1")]
    trials = trials.astype({"time_ms": float, "order": float, "block": float})
    first, second = sorted(trials["menu"].unique())[:2]

    model = smf.mixedlm(
        "np.log(time_ms) ~ menu + order + np.log(block)",
        trials,
        groups="participant",
        re_formula="~menu",
    ).fit(method="powell")
    print(model.summary())

    effect = f"menu[T.{second}]"
    ratio = np.exp(model.params[effect])
    low, high = np.exp(model.conf_int().loc[effect])
    print(f"Time on {second} over time on {first}: {ratio:.3f} (95% interval {low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
