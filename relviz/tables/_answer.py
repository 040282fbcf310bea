"""From a table to its analysis, and from that to a file."""

import os
import secrets
from pathlib import Path

import pandas as pd

from ._analysis import Analysis, Progress
from ._names import Names
from ._options import Options
from ._outputs import LandmarkAnalysis
from ._prepare import prepare
from ._relevance import RelevanceAnalysis


def analyse(table: pd.DataFrame, target: Names, options: Options, progress: Progress) -> Analysis:
    """The relevance of the other columns for one target, or the landmarks among several."""
    problem = prepare(table, target, options)
    kind = LandmarkAnalysis if problem.classes is None else RelevanceAnalysis
    return kind(problem, options, progress)


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    path = path.expanduser().resolve()
    if path.exists() and not path.is_file():  # such as /dev/null, which must not be replaced
        path.write_text(text, encoding="utf-8")
        return
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace")
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
