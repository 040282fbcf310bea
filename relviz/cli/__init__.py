"""The `relviz` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import sys
from collections.abc import Sequence

from relviz import __version__
from relviz.cli import _lab, _report, _site

__all__ = ["main"]

COMMANDS = {
    "lab": (_lab, "copy the lessons into a folder and open them in JupyterLab"),
    "report": (_report, "write a page about a table of your own"),
    "site": (_site, "write the lessons as pages that need no kernel"),
    "slides": (_site, "write slide decks from the lessons, which play offline"),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand and return its exit status. A user's mistake is one line on stderr."""
    options = _parse(argv)
    try:
        return COMMANDS[options.command][0].run(options)
    except KeyboardInterrupt:
        return 130
    except ModuleNotFoundError as error:
        message = f'{error}. Install relviz with its lab extra: pip install ".[lab]"'
    except (ValueError, OSError) as error:
        message = str(error)
    print(f"relviz {options.command}:", *message.splitlines(), file=sys.stderr)
    return 1


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="relviz", description="Learn about relevance metrics and landmark outputs."
    )
    parser.add_argument("--version", action="version", version=f"relviz {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (module, summary) in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=summary, description=summary))
    options, others = parser.parse_known_args(argv)
    if "others" in options:  # a subcommand that reads the rest of the line itself
        options.others = others
    elif others:
        commands.choices[options.command].error(f"unrecognized arguments: {' '.join(others)}")
    return options
