"""An analysis as HTML: the pieces that the widget shows, and the whole offline page."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd

from relviz.render._player import embed, page

from ._analysis import Analysis, Progress, View

ROWS_IN_VIEW = 18
STYLE = """<style>
.relviz-prose { line-height: 1.45; font-size: 14px; overflow-wrap: anywhere; }
.relviz-prose p { margin: 6px 0; }
.relviz-prose h2 { margin: 32px 0 4px; font-size: 19px; }
.relviz-prose summary { cursor: pointer; margin: 6px 0; }
.relviz-verdict { padding: 6px 12px; border-left: 4px solid; background: #8882; }
.relviz-table { max-height: 490px; overflow: auto; }
.relviz-table table { border-collapse: collapse; font-size: 13px; overflow-wrap: normal; }
.relviz-table :is(th, td) { padding: 3px 14px 3px 0; text-align: left; }
.relviz-table tr { border-bottom: 1px solid #8884; }
.relviz-table tbody th { font-weight: normal; overflow-wrap: anywhere; min-width: 140px; }
.relviz-figures td { white-space: nowrap; font-variant-numeric: tabular-nums; }
</style>"""


def prose(*parts: str) -> str:
    return f'<div class="relviz-prose">{"".join(parts)}</div>'


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def table_html(table: pd.DataFrame, figures: bool = True) -> str:
    """A table whose index is its first column. Every cell stays text."""

    def row(first: Any, cells: Any, tag: str) -> str:
        others = "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)
        return f"<tr><th>{escape(str(first))}</th>{others}</tr>"

    head = row(table.index.name or "", table.columns, "th")
    body = "".join(row(label, cells, "td") for label, *cells in table.itertuples(name=None))
    classes = "relviz-table" + " relviz-figures" * figures
    content = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    more = paragraph(f"Scroll the table for all {len(table):,} rows.") * (len(table) > ROWS_IN_VIEW)
    return f'<div class="{classes}">{content}</div>{more}'


def verdict_html(analysis: Analysis) -> str:
    answer, _, rest = analysis.verdict.partition(". ")
    color = "#009e73" if analysis.real else "#d55e00"
    return (
        f'<p class="relviz-verdict" style="border-color: {color}"><b>{escape(answer)}.</b> '
        f"{escape(rest)} {escape(analysis.summary)}</p>"
    )


def decisions_html(analysis: Analysis) -> str:
    table = analysis.decisions.set_index("about").rename(columns={"option": "option to override"})
    return table_html(table, figures=False)


def folded(summary: str, content: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{content}</details>"


def view_table(view: View) -> str:
    return "" if view.table is None else table_html(view.table)


def report(analysis: Analysis, name: str, plane: Sequence[Any], progress: Progress) -> str:
    """One page that needs neither a kernel nor a network."""
    targets = analysis.problem.targets.columns
    title = f"{name}: " + (targets[0] if len(targets) == 1 else f"{len(targets):,} targets")
    parts = [STYLE, prose(f"<h1>{escape(title)}</h1><h2>Is it real?</h2>", verdict_html(analysis))]
    views = analysis.views
    for done, (key, view) in enumerate(views.items()):
        progress(f"Drawing the view {key!r}", done / len(views))
        scene = analysis.scene(key, plane)
        parts += [
            prose(f"<h2>{escape(view.heading)}</h2>", paragraph(view.guide)),
            embed(scene, scene.opening, {}),
            prose(view_table(view)),
        ]
    parts.append(prose("<h2>What was done to the table</h2>", decisions_html(analysis)))
    return page(title, "\n".join(parts))
