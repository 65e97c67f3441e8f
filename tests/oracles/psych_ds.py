"""Checks a folder against the rules of Psych-DS 1.5, and prints its tables as pandas loads them by default.

Usage: psych_ds.py FOLDER
"""

import csv
import json
import re
import sys
from pathlib import Path

import pandas as pd

folder = Path(sys.argv[1])
description = json.loads((folder / "dataset_description.json").read_text())
assert description["@type"] == "Dataset" and "schema.org" in description["@context"]
assert description["name"] and description["description"]
assert all(variable["description"] for variable in description["variableMeasured"])

columns: set[str] = set()
tables = {}
for file in (folder / "data").iterdir():
    assert re.fullmatch(r"([a-z]+-[a-zA-Z0-9]+_)+data\.csv", file.name), file.name
    header, *rows = csv.reader(file.open(newline=""))
    assert len(set(header)) == len(header) and all(len(row) == len(header) for row in rows), file.name
    columns.update(header)
    table = pd.read_csv(file)
    assert table.shape == (len(rows), len(header)), file.name
    tables[file.name.split("table-")[1].split("_")[0]] = {
        name: json.loads(table[name].to_json(orient="values")) for name in header
    }
assert columns == {variable["name"] for variable in description["variableMeasured"]}
print(json.dumps(tables))
