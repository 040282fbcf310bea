"""Where the lessons are, and which edition a copy of one is."""

import json
from pathlib import Path


def notebook_folder() -> Path:
    """The notebooks inside the installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if folder.is_dir():
            return folder
    raise FileNotFoundError(f"The notebooks are missing from {package}. Install relviz again.")


def edition(path: Path) -> int:
    """The count of a lesson's revisions, which a student's edits leave as it is.

    The first edition carries no number. 0 is for a file that cannot be read as a notebook.
    """
    try:
        metadata = json.loads(path.read_bytes())["metadata"]
        return int(metadata["relviz"]["edition"]) if "relviz" in metadata else 1
    except (OSError, ValueError, LookupError, TypeError):
        return 0
