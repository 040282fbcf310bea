"""relviz report: one offline page about a table."""

import argparse
import re
import sys
from dataclasses import fields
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
        *("-t", "--target"),
        action="append",
        metavar="COLUMN",
        help="the column to explain: a name, a position from 1, 'first' or 'last'. "
        "Repeat it, or give a pattern such as 'y_*', for the landmarks among several",
    )
    add("-o", "--output", type=Path, help="the page to write or replace (default: TABLE.html)")
    for side in ("across", "up"):
        add(f"--{side}", default="auto", metavar="COLUMN", help="an axis of the cross-section")

    add = parser.add_argument_group("reading the file").add_argument
    add("--header", type=_header, metavar="LINE", help="its line from 1, lines as 1,2,3, or 'none'")
    add("--decimal", metavar="MARK", help="'.' or ','")
    add("--separator", type=_separator, metavar="CHARACTER", help="such as ';', 'tab' or 'space'")
    add("--encoding", help="such as cp1251; UTF-8, UTF-16 and cp1252 need no naming")
    add("--sheet", help="the name of a workbook's sheet")

    add = parser.add_argument_group("overriding decisions (COLUMN options repeat)").add_argument
    for name, summary in COLUMN_OPTIONS.items():
        add(f"--{name}", action="append", metavar="COLUMN", help=summary)
    add("--missing", help="'fill' keeps the rows with missing cells (default); 'drop' does not")
    add("--bins", type=int, help="colour a numeric target in this many bins")
    add("--min-class-size", type=int, metavar="ROWS", help="set smaller classes aside (default: 5)")
    add("--folds", help="'shuffled', or 'blocks' of consecutive rows for a series")
    add("--max-rows", type=int, metavar="ROWS", help="learn from a random sample of this size")
    add("--tune", action="store_true", help="tune the metric, which takes many times as long")
    add("--random-state", type=int, metavar="SEED", help="default: 0")


def run(options: argparse.Namespace) -> int:
    from relviz import tables
    from relviz.tables.reading import READING, find_columns, load_table

    given = {name: value for name, value in vars(options).items() if value is not None}
    names = [field.name for field in fields(tables.Options)]
    settings = tables.Options(**{name: given[name] for name in names if name in given})
    output = _destination(options.table, options.output)
    table = load_table(options.table, **{name: given[name] for name in READING if name in given})
    plane, columns = (options.across, options.up), list(table.frame)
    find_columns([name for name in plane if name != "auto" and " = " not in name], columns)
    if plane != ("auto", "auto") and len(find_columns(options.target, columns)) > 1:
        raise ValueError("--across and --up are for the sections of one target.")
    if options.across == options.up != "auto":
        raise ValueError("--across and --up must name different variables.")
    analysis = tables.analyse(table, options.target, settings, _progress)
    _progress("Drawing the pictures", 0.9)
    page = tables.report(analysis, plane)
    _destination(options.table, options.output)  # a file may have appeared meanwhile
    write_file(output, page.encode(errors="replace"))

    lines = [analysis.verdict, "", "Variables, most relevant first:"]
    for name, share, spread in analysis.ranking[["relevance", "spread"]].itertuples():
        lines.append(f"{100 * share:6.1f} ± {100 * spread:4.1f} %  {name}")
    lines.append("Correlated variables share credit.")
    for about, decision, option in analysis.decisions.itertuples(index=False):
        flags = ", ".join(f"--{name}" for name in option.replace("_", "-").split(", "))
        print(f"{about}: {decision}", f"({flags})" if option else "", file=sys.stderr)
    print(f"Wrote {output}", file=sys.stderr)
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding))
    return 0


def _header(text: str) -> int | tuple[int, ...] | str:
    if not re.fullmatch(r"\d+(,\d+)*", numbers := re.sub(r"[][ ]", "", text)):
        return text.lower()
    return tuple(map(int, numbers.split(","))) if "," in numbers else int(numbers)


def _separator(text: str) -> str:
    return {"tab": "\t", r"\t": "\t", "space": " "}.get(text, text)


def _destination(table: Path, named: Path | None) -> Path:
    """Where the page goes. Only a file that the user named, or a report, may be replaced."""
    output = (named or Path(f"{table.stem}.html")).expanduser()
    if output.is_dir():
        raise ValueError(f"{output} is a folder. Name a file, such as {output / 'report.html'}.")
    if not output.parent.is_dir():
        raise ValueError(f"There is no folder {output.parent} to write the report in.")
    if output.exists() and output.samefile(table.expanduser()):
        raise ValueError(f"The report would overwrite the table {table}. Name another output.")
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The report is a web page: end its name with .html, not {output.name}.")
    if named is None and output.exists() and not _is_report(output):
        raise ValueError(
            f"{output} exists and is not a relviz report. Name another page with -o, "
            f"or replace it with -o {output}."
        )
    check_writable(output)
    return output


def _is_report(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return GENERATOR in file.read(10_000)


def _progress(stage: str, done: float) -> None:
    print(f"{stage}...", file=sys.stderr, flush=True)
