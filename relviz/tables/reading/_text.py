"""A delimited text file. chardet names its encoding, and pandas reads its rows."""

import csv
import io
import re
from itertools import chain, count, groupby, islice, zip_longest

import pandas as pd

from relviz.tables.reading._file import HEAD, File, Note, ReadOptions
from relviz.tables.reading._header import REMARK
from relviz.tables.reading._numbers import MISSING, decimal_mark, read_number

# What spreadsheets write. Given every code page, a detector takes a lone "°" for Urdu.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
ENCODINGS += ["cp1252", "cp1251", "cp1253"]
_OTHER_FORMAT = re.compile(r'(?i)\s*(\[\s*[\[{]|\{\s*"|<(\?xml|!doctype|html)|(%.*\s+)*@relation)')
# A number that loses nothing as a float: it has no leading zero, and is no long identifier.
_PLAIN = re.compile(r"[-+]?(?!0\d|\d{16,}$)[\d.,]+([eE][-+]?\d+)? *")
_SINGLE_QUOTED = re.compile(r"""^[^"]*?(^|[,;\t])'[^']*'([,;\t]|$)""")
_NO_MARK = "\x1f"  # as pandas' decimal mark, it leaves all but whole numbers as text


class TextFile:
    """A text file's lines as cells, and any of those lines as a DataFrame."""

    def __init__(self, file: File, options: ReadOptions, notes: list[Note]) -> None:
        text = _decode(file.content, options.encoding)
        if _OTHER_FORMAT.match(text):
            raise ValueError("The file is JSON, XML, HTML or ARFF. Save it as CSV, TSV or xlsx.")
        self.lines = ["", *text.split("\n")]  # so that they count from 1
        # A wide table's head is cut short, at a million characters.
        head = self.lines[1 : min(HEAD, text.count("\n", 0, HEAD**2)) + 2]
        self.separator = separator = options.separator or _find_separator(head)
        if len(separator) != 1:
            raise ValueError(f"The separator must be one character, not {separator!r}.")
        if separator == " ":
            self.lines = [line.replace("\t", " ").strip() for line in self.lines]
        n_quoted = len(list(filter(_SINGLE_QUOTED.search, head)))
        self.quote = "'" if 2 * n_quoted > len(head) and not options.separator else '"'
        self.head = {n: self.cells(n) for n in range(len(head) + 1) if self.lines[n]}
        cells = dict.fromkeys(chain(*reversed(self.head.values())))
        numbers = list(filter(None, map(read_number, islice(cells, HEAD))))
        if separator == ",":  # there, a quoted "1,3" does not outvote a bare 1.5
            numbers = [number for number in numbers if number.mark == "."] or numbers
        self.mark = options.decimal or decimal_mark(numbers)

    def cells(self, number: int) -> list[str]:
        """The row that starts in a line. If a quoted cell runs on, its lines are joined there."""
        line = self.lines[number]
        if line.startswith("# "):  # in a comment, quotation marks are prose
            line = line.replace('"', "")
        following = ("\n" + self.lines[n] for n in range(number + 1, len(self.lines)))
        reader = csv.reader(
            chain([line], following),
            delimiter=self.separator,
            quotechar=self.quote,
            skipinitialspace=True,
            strict=True,  # pandas would let a stray quotation mark swallow rows
        )
        try:
            cells = next(reader)
        except csv.Error as error:
            raise ValueError(
                f"Check the quotation marks from line {number} on. "
                'Inside a quoted cell, write "" for ".'
            ) from error
        for n in range(number + 1, number + reader.line_num):
            self.lines[number] += "\n" + self.lines[n]
            self.lines[n] = ""
        return cells

    def doubtful_lines(self, start: int, width: int) -> list[int]:
        """The lines from `start` on that must be looked at one by one.

        The others are plainly data, and are left to pandas: they have `width` cells, values in
        more than one, and are neither comments nor repeats of a line above the data.
        """
        mark, quote, above = self.separator, self.quote, set(self.lines[:start])
        lines = unquoted = self.lines[start:]
        # A quoted cell becomes "x", so that the separators in it are not counted.
        if quote in (text := "\0".join(lines)):
            text = re.sub(f"{quote}[^{quote}\0]*{quote}", "x", text.replace(2 * quote, ""))
            unquoted = text.split("\0")
        padding = mark + " -=:"  # all that an empty row or a rule of dashes holds
        return [
            number
            for number, line, bare in zip(count(start), lines, unquoted)
            if bare.count(mark) != width - 1
            or not (values := bare.strip(padding))
            or (mark not in values and width > 1)
            or quote in bare
            or line[0] == "#"
            or line in above
        ]

    def frame(self, data: list[int], width: int, text: list[int]) -> pd.DataFrame:
        """The rows that start in the lines `data`. pandas converts the columns of plain numbers."""
        # It may do so only where the head shows that nothing would be lost.
        rows = [self.head[line] for line in data[:HEAD] if line in self.head]
        columns = enumerate(set(cells) - MISSING for cells in zip_longest(*rows, fillvalue=""))
        text = text + [k for k, cells in columns if not all(map(_PLAIN.fullmatch, cells))]
        lines = [self.separator.join(map(str, range(width)))]
        lines += [self.lines[line] for line in data]
        return pd.read_csv(
            io.BytesIO("\n".join(lines).encode()),
            sep=self.separator,
            quotechar=self.quote,
            decimal="." if self.separator in ", " and self.mark != "," else self.mark or _NO_MARK,
            header=0,
            names=range(width),
            index_col=False,
            usecols=range(width),
            dtype=dict.fromkeys(text, object),
            na_values={k: "" if k in text else MISSING for k in range(width)},
            keep_default_na=False,
            skipinitialspace=True,
            # Read whole, a column has one type. pandas' fast engine takes only ASCII separators.
            engine="c" if self.separator.isascii() else "python",
            low_memory=not self.separator.isascii(),
        )


def _decode(content: bytes, encoding: str | None) -> str:
    import chardet  # slow to load, and a DataFrame needs none of it

    if encoding is None:
        found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
        if (encoding := found["encoding"]) is None:
            raise ValueError("The file is not text. Save it as CSV, TSV or xlsx.")
        # A few accents are too little to tell a western file from a Cyrillic or a Greek one.
        if encoding in ("Windows-1251", "Windows-1253") and found["confidence"] < 0.05:
            raise ValueError(
                "The file's letters can be read in several ways. "
                f"Set the option encoding, perhaps to 'Windows-1252' or {encoding!r}."
            )
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"The file is not {encoding}. Set the option encoding.") from error
    return text.strip("\ufeff\x1a").replace("\0", "")


def _find_separator(head: list[str]) -> str:
    """The mark that splits most lines in a row evenly; of two such, the one that cuts out numbers.

    `csv.Sniffer` is misled by titles and decimal commas, and takes minutes on apostrophes.
    """
    text = "\n".join(line for line in head if not REMARK.match(line))
    lines = re.sub('"[^"]*"', '"', text).split("\n")

    def score(mark: str) -> tuple[int, ...]:
        rows = (line.split(mark.strip(" ") or None) for line in lines)
        runs = [list(run) for width, run in groupby(rows, len) if width > 1]
        run: list[list[str]] = max(runs, key=len, default=[[]])
        words = [cell for cell in run[-1] if cell != '"' and not read_number(cell)]
        if not runs or (mark == " " and words == run[-1]):  # spaces may only part words
            return ()
        return len(run), -len(words), len(run[-1])

    return max("\t;|, ", key=score)
