"""`relviz site`: write the lessons as pages that need neither a kernel nor a network."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from relviz._notebooks import notebook_folder

NEEDED = ("ipykernel", "nbclient", "nbconvert", "latex2mathml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where the pages go; made if it is missing")
    parser.epilog = (
        "Every lesson is run afresh. The pages of an earlier build are replaced, "
        "and no other file in DIR is touched."
    )


def run(options: argparse.Namespace) -> int:
    if missing := [name for name in NEEDED if find_spec(name) is None]:
        raise ModuleNotFoundError(
            f"Building the pages needs {', '.join(missing)}. Install relviz with its lab extra, "
            f"or run: pip install {' '.join(missing)}"
        )
    if not options.folder:
        raise ValueError("DIR is empty. Name a folder for the pages.")
    from relviz.course._site import build

    folder = Path(options.folder).expanduser().absolute()
    index = build(notebook_folder(), folder, lambda line: print(line, file=sys.stderr))
    print(f"Open {index} in a browser.")
    return 0
