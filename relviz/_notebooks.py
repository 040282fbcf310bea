"""Where the lessons are."""

from pathlib import Path


def notebook_folder() -> Path:
    """The notebooks inside the installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if folder.is_dir():
            return folder
    raise FileNotFoundError(f"The notebooks are missing from {package}. Install relviz again.")
