"""relviz report: one offline page about a table."""

import argparse
import sys
from pathlib import Path

from relviz._files import check_writable, write_file

GENERATOR = b'<meta name="generator" content="relviz report">'  # by which a report is known
COLUMN_OPTIONS = {
    "drop": "leave this column out",
    "keep": "use this column although it holds dates, row numbers, or text that seldom repeats",
    "numeric": "read this column as numbers; a target is then a quantity",
    "categorical": "take this column's values as categories, just as they are written",
    "text": "read this column as text, in which NA and ? are not missing",
    "groups": "keep the rows that share this column's value, such as a subject's, in one fold",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", type=Path, help="a CSV, TSV or xlsx file")
    add(
        "-t",
        "--target",
        action="append",
        metavar="COLUMN",
        help="the column to explain: a name, a position from 1, 'first' or 'last'. "
        "Repeat it, or give a pattern such as 'y_*', for the landmarks among several",
    )
    add("-o", "--output", type=Path, help="the page to write or replace (default: TABLE.html)")
    for side in ("across", "up"):
        add(f"--{side}", default="auto", metavar="COLUMN", help="an axis of the cross-section")

    add("--header", type=_header, help="the header's line from 1, its lines as 1,2,3, or 'none'")
    add("--decimal", help="the decimal mark: '.' or ','")
    add("--separator", type=_separator, help="such as ';', 'tab' or 'space'")
    add("--encoding", help="such as cp1251; UTF-8, UTF-16 and cp1252 need no naming")
    add("--sheet", help="the name of a workbook's sheet")

    for name, summary in COLUMN_OPTIONS.items():
        add(f"--{name}", action="append", metavar="COLUMN", help=f"{summary} (may be repeated)")
    add("--missing", help="'fill' keeps the rows with missing cells (default); 'drop' does not")
    add("--bins", type=int, help="colour a numeric target in this many bins")
    add("--min-class-size", type=int, help="set aside classes of fewer rows (default: 5)")
    add("--folds", help="'shuffled', or 'blocks' of consecutive rows for a series")
    add("--max-rows", type=int, help="learn from a random sample of so many rows")
    add("--tune", action="store_true", help="tune the metric, which takes many times as long")
    add("--random-state", type=int, help="the seed (default: 0)")


def run(options: argparse.Namespace) -> int:
    from relviz import tables
    from relviz.tables.reading import READING, find_columns, load_table

    output = _destination(options.table, options.output)
    given = {name: value for name, value in vars(options).items() if value is not None}
    settings = tables.Options(**{k: v for k, v in given.items() if hasattr(tables.Options, k)})
    table = load_table(options.table, **{k: v for k, v in given.items() if k in READING})
    plane, columns = (options.across, options.up), list(table.frame)
    if named := [name for name in plane if name != "auto"]:  # checked now, before the long wait
        find_columns([name for name in named if " = " not in name], columns)
        if options.across == options.up or len(find_columns(options.target, columns)) > 1:
            raise ValueError("--across and --up name different variables, for one target.")
    analysis = tables.analyse(table, options.target, settings, lambda stage, done: _say(stage))
    _say("Drawing the pictures…")
    page = tables.report(analysis, plane)
    _destination(options.table, options.output)  # a file may have appeared meanwhile
    write_file(output, page.encode(errors="replace"))

    for about, decision, option in analysis.decisions.to_numpy():
        flags = option.replace("_", "-").replace(", ", ", --")
        _say(f"{about}: {decision} (--{flags})" if option else f"{about}: {decision}")
    _say(f"Wrote {output}")
    lines = [analysis.verdict, "\nVariables, most relevant first. Correlated ones share credit."]
    for name, share, spread, *_ in analysis.ranking.itertuples():
        lines.append(f"{100 * share:6.1f} ± {100 * spread:4.1f} %  {name}")
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding))
    return 0


def _header(text: str) -> list[int] | str:
    """Lines as 1,2,3, or as the reader's advice writes them: [1, 2, 3]."""
    try:
        return [int(line) for line in text.strip("[]").split(",")]
    except ValueError:
        return text.lower()


def _separator(text: str) -> str:
    return {"tab": "\t", r"\t": "\t", "space": " "}.get(text, text)


def _destination(table: Path, named: Path | None) -> Path:
    """Where the page goes. Only a page that the user named, or a report, may be replaced."""
    output = (named or Path(f"{table.stem}.html")).expanduser()
    check_writable(output)
    if output.exists() and output.samefile(table.expanduser()):
        raise ValueError(f"The report would overwrite the table {table}. Name another output.")
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The report is a web page: end its name with .html, not {output.name}.")
    if not named and output.is_file() and GENERATOR not in output.read_bytes()[:10_000]:
        raise ValueError(
            f"{output} exists and is not a relviz report. Name another page with -o, "
            f"or replace it with -o {output}."
        )
    return output


def _say(message: str) -> None:
    print(message, file=sys.stderr)
