"""Print each figure beside its peer's, as a Markdown table: python -m tests.benchmarks --help."""

import argparse
import os
from importlib import import_module
from pathlib import Path

CORE = ["accuracy", "speed", "maps", "landmarks"]
SUITES = [
    *CORE,
    "geodesics",
    "sensors",
    "rows",
    "reading",
    "tables",
    "lessons",
    "latency",
    "browser",
    "site",
]

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
parser.add_argument("suites", nargs="*", help=f"any of {SUITES}; by default {CORE}")
parser.add_argument("--tables", type=Path, help="a folder of extra tables, searched recursively")
options = parser.parse_args()
if unknown := set(options.suites) - set(SUITES):
    parser.error(f"no such suite: {', '.join(unknown)}")

# Before numpy loads, and inherited by every process that a suite starts.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

print("| Work | relviz | Peer |\n|---|---|---|")
for suite in options.suites or CORE:
    for row in import_module(f"tests.benchmarks.{suite}").run(options.tables):
        missed = "" if row.met is None or row.met else f" (**misses** {row.target})"
        print(f"| {row.work} | {row.ours}{missed} | {row.peer} |", flush=True)
