"""Prints the 95% intervals, in percent, of the success in the conditions a and b and of their difference.

Usage: success.py CLICKS.csv
"""

import json
import sys

import pandas as pd
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint


def main(file: str) -> None:
    clicks = pd.read_csv(file).query("usable == 1")
    a, b = (clicks["hit"][clicks["picture"] == name] for name in "ab")
    intervals = [proportion_confint(hits.sum(), len(hits), method="wilson") for hits in (a, b)]
    intervals.append(confint_proportions_2indep(b.sum(), len(b), a.sum(), len(a), method="newcomb"))
    print(json.dumps([[100 * end for end in interval] for interval in intervals]))


if __name__ == "__main__":
    main(sys.argv[1])
