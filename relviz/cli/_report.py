"""relviz report: one offline page about a table."""

import argparse
import sys
from pathlib import Path
from typing import Any

COLUMN_OPTIONS = {
    "drop": "leave this column out",
    "keep": "use this column although it looks like an identifier, a date or free text",
    "numeric": "read this column as numbers; a target is then cut into bins",
    "categorical": "take this column's values as categories, just as they are written",
    "text": "read this column as text, in which NA and ? are not missing",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", type=Path, help="a CSV, TSV or xlsx file")
    add(
        *("-t", "--target"),
        action="append",
        metavar="COLUMN",
        help="the column to explain: a name, a position from 1, 'first' or 'last'. "
        "Repeat it, or give a pattern such as 'y_*', for the landmarks among several",
    )
    add("-o", "--output", type=Path, help="the page to write (default: TABLE.html, here)")
    for side in ("across", "up"):
        add(f"--{side}", default="auto", metavar="COLUMN", help="an axis of the cross-section")

    add = parser.add_argument_group("reading the file").add_argument
    add("--header", default="auto", metavar="LINE", help="the header's line from 1, or 'none'")
    add("--decimal", metavar="MARK", help="'.' or ','")
    add("--separator", metavar="CHARACTER", help="such as ';', or 'tab'")
    add("--encoding", help="such as cp1251; UTF-8, UTF-16 and cp1252 need no naming")
    add("--sheet", help="the name of a workbook's sheet")

    add = parser.add_argument_group("overriding decisions (COLUMN options repeat)").add_argument
    for name, summary in COLUMN_OPTIONS.items():
        add(f"--{name}", action="append", metavar="COLUMN", help=summary)
    add("--missing", help="'fill' missing cells inside each fold (default), or 'drop' their rows")
    add("--bins", type=int, help="cut a numeric target into this many classes")
    add("--min-class-size", type=int, metavar="ROWS", help="set smaller classes aside (default: 5)")
    add("--folds", help="'shuffled', or 'blocks' of consecutive rows for a series")
    add("--max-rows", type=int, metavar="ROWS", help="learn from a random sample of this size")
    add("--tune", action="store_true", help="tune the metric, which takes many times as long")
    add("--random-state", type=int, metavar="SEED", help="default: 0")


def run(options: argparse.Namespace) -> int:
    from dataclasses import fields

    from relviz.tables._answer import analyse, write_whole
    from relviz.tables._names import find_columns
    from relviz.tables._options import Options
    from relviz.tables._page import report
    from relviz.tables._read import load_bytes, parse_table

    given = {name: value for name, value in vars(options).items() if value is not None}
    settings = Options(**{f.name: given[f.name] for f in fields(Options) if f.name in given})
    content, name = load_bytes(options.table), options.table.name
    output = _checked_output(options.table, options.output)
    table, _ = parse_table(content, name, **_reading(given))
    del content
    plane = options.across, options.up
    find_columns([name for name in plane if name != "auto" and " = " not in name], list(table))
    analysis = analyse(table, options.target, settings, _progress)
    write_whole(output, report(analysis, name, plane, _progress))

    ranking = analysis.ranking
    lines = [analysis.verdict, analysis.summary, "", "Variables, most relevant first:"]
    lines += [f"{100 * a:6.1f} ± {100 * b:4.1f} %  {name}" for name, a, b in ranking.itertuples()]
    lines += ["Correlated variables share credit."]
    for about, decision, option in analysis.decisions.itertuples(index=False):
        flags = ", ".join(f"--{o.replace('_', '-')}" for o in option.split(", ") if o)
        print(f"{about}: {decision}" + f" ({flags})" * bool(flags), file=sys.stderr)
    print(f"Wrote {output}", file=sys.stderr)
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding))
    return 0


def _reading(given: dict[str, Any]) -> dict[str, Any]:
    from relviz.tables._options import READING

    reading = {name: given[name] for name in READING if name in given}
    header = reading["header"].lower()
    reading["header"] = int(header) if header.isdecimal() else header
    if reading.get("separator") in ("tab", r"\t"):
        reading["separator"] = "\t"
    return reading


def _checked_output(table: Path, output: Path | None) -> Path:
    """Where the page goes. A mistake here should not wait for the analysis."""
    output = (output or Path(f"{table.stem}.html")).expanduser()
    if output.is_dir():
        raise ValueError(f"{output} is a folder. Name a file, such as {output / 'report.html'}.")
    if not output.parent.is_dir():
        raise ValueError(f"There is no folder {output.parent} to write the report in.")
    if output.exists() and output.samefile(table.expanduser()):
        raise ValueError(f"The report would overwrite the table {table}. Name another output.")
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The report is a web page: end its name with .html, not {output.name}.")
    return output


def _progress(stage: str, done: float) -> None:
    print(f"{stage}...", file=sys.stderr, flush=True)
