"""`relviz site` and `relviz slides`: write pages that need neither a kernel nor a network."""

import argparse
import sys
from functools import partial


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where the pages go; made if it is missing")
    parser.add_argument(
        "--notebooks", metavar="FOLDER", help="a folder of your own notebooks, in place of ours"
    )
    if parser.prog.endswith("site"):
        parser.add_argument(
            "--live", metavar="URL", help="the address of the folder of live notebooks, to link to"
        )
        parser.add_argument(
            "--pyodide", metavar="FOLDER", help="Pyodide's runtime and a numpy wheel, to copy in"
        )
        parser.add_argument(
            "--no-solutions", dest="solutions", action="store_false", help="show no solutions"
        )
    parser.epilog = (
        "Every notebook is run afresh. The pages of an earlier build are replaced, "
        "and no other file in DIR is touched."
    )


def run(options: argparse.Namespace) -> int:
    if "" in (options.folder, options.notebooks):
        raise ValueError("A folder's name is empty. Write . for the current one.")
    from relviz.course import build_site, build_slides

    arguments = options.folder, options.notebooks, partial(print, file=sys.stderr)
    if options.command == "site":
        choices = {name: getattr(options, name) for name in ("live", "pyodide", "solutions")}
        pages = [build_site(*arguments, **choices)]
    else:
        pages = build_slides(*arguments)
    for page in pages:
        print(f"Open {page} in a browser.")
    return 0
