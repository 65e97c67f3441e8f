"""Prints the notices for all that the executable holds: NOTICES.txt, then the native and browser crates."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

BROWSER = "--target wasm32-unknown-unknown -p tapsight-participant -p tapsight-studio -p tapsight-worker"


def cargo(line: str) -> str:
    return subprocess.run(["cargo", *line.split(), "--locked"], check=True, capture_output=True, text=True).stdout


linked = {
    tuple(line.split()[:2])
    for packages in ["-p collector-server", BROWSER]
    for line in cargo(f"tree --edges normal,no-proc-macro --prefix none {packages}").splitlines()
}
print(Path("NOTICES.txt").read_text(), end="\n\n")

print("CRATES\n")
users: dict[str, list[str]] = defaultdict(list)
for package in json.loads(cargo("metadata --format-version 1"))["packages"]:
    if package["source"] and (package["name"], f"v{package['version']}") in linked:
        print(package["name"], package["version"], f"({package['license']})", package["repository"] or "")
        for file in sorted(Path(package["manifest_path"]).parent.iterdir()):
            if file.is_file() and re.match(r"(un)?licen[cs]e|copying|copyright|notice", file.name, re.IGNORECASE):
                users[file.read_text(errors="replace").strip()].append(package["name"])
for text, names in users.items():
    print(f"\n{'=' * 100}\nFrom {', '.join(sorted(set(names)))}\n\n{text}")
