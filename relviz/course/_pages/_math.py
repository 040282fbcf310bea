"""TeX as MathML, which browsers set without any script, or else as MathJax wants it."""

import re
from html import escape, unescape
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

# The converter accepts far more than this, but much of that comes out wrong with no error.
SET_RIGHTLY = re.compile(
    r"""(?:[^\\$%#]|\\[,;:!{}|& ]|\\\\(?!\s*\[)|\\(?:
    (?:begin|end)\{(?:align\*|cases|[pb]matrix)\}(?!\s*\[)
    |(?:alpha|beta|[gG]amma|[dD]elta|(?:var)?epsilon|zeta|eta|[tT]heta|kappa|[lL]ambda|mu|nu|xi
    |[pP]i|rho|[sS]igma|tau|(?:var)?phi|Phi|chi|[pP]si|[oO]mega|ell|infty|nabla|partial|top
    |approx|sim|equiv|propto|[lgn]eq?|ll|gg|in|subset|subseteq|cup|cap|mid|pm|times|cdot|[lc]dots
    |to|leftarrow|[rR]ightarrow|mapsto|langle|rangle|sum|prod|frac|sqrt|left|right|q?quad
    |log|ln|exp|det|(?:max|min)(?!_)|sin|cos|tan|tanh|arcsin|text|mathbf|mathbb|mathcal|boldsymbol)
    (?![A-Za-z])))*""",
    re.VERBOSE,
)
VARIANTS = {None, "bold", "bold-italic"}  # style.css draws these, which Chromium would ignore
OPENING, CLOSING, TIGHT = set("([{"), set(")]}"), set("|‖/∇")
SIGNS, BEFORE_A_SIGN = set("−+±"), OPENING | set("=≈∝←<>≤≥,")
THIN, QQUAD = "0.167em", "2em"


class NeedsMathJax(Exception):
    """Holds TeX that the converter cannot be trusted with."""


def for_mathjax(tex: str, block: bool) -> str:
    marked = rf"\[{tex}\]" if block else rf"\({tex}\)"
    return f'<span class="tex">{escape(marked)}</span>'


def mathml(tex: str, block: bool) -> str:
    r"""MathML cannot break a line, so a displayed equation comes in parts, cut at each \qquad."""
    unnumbered = re.sub(r"\{align(ed)?\}", "{align*}", tex)  # as in JupyterLab
    if not SET_RIGHTLY.fullmatch(unnumbered):
        raise NeedsMathJax(tex)
    try:
        math = convert_to_element(unnumbered, display="block" if block else "inline")
    except Exception as error:  # the library's errors have no base class of their own
        raise NeedsMathJax(tex) from error
    for node in math.iter():
        node.text = unescape(node.text or "")
        left_over = "\\" in node.text or (node.tag, node.text) == ("mi", "&")
        if left_over or "linebreak" in node.attrib or node.get("mathvariant") not in VARIANTS:
            raise NeedsMathJax(tex)
    for row in math.iter("mrow"):
        _space_as_tex_does(row)
    parts = groupby(math[0], lambda node: block and node.get("width") == QQUAD)
    return "".join(
        f'<math display="{math.get("display")}">{"".join(map(_html, nodes))}</math>'
        for is_gap, nodes in parts
        if not is_gap
    )


def _html(node: Element) -> str:
    return tostring(node, encoding="unicode", short_empty_elements=False)


def _space_as_tex_does(row: Element) -> None:
    """Browsers would run "log p" together, and set bars and signs apart from their operands."""
    edge = Element("mo")
    edge.text = "("
    nodes = [edge, *row, edge]
    for (before, node), after in zip(pairwise(nodes), nodes[2:], strict=False):
        base = node[0] if node.tag in ("msup", "msub") else node
        if base.tag != "mtext" and re.fullmatch("[a-z]{2,}", base.text or ""):
            base.tag = "mo"
            base.set("lspace", THIN if before.tag != "mo" or before.text in CLOSING else "0")
            base.set("rspace", "0" if after.text in OPENING else THIN)
        elif base.text in TIGHT or (node.text in SIGNS and before.text in BEFORE_A_SIGN):
            base.attrib |= {"lspace": "0", "rspace": "0"}
