"""TeX as MathML, which browsers set without any script, or else as MathJax wants it."""

import re
from html import escape, unescape
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

# The converter accepts far more than this, but much of that comes out wrong with no error.
SET_RIGHTLY = re.compile(
    r"""(?:[^\\$%#]|\\[,;:!{}|&%_ ]|\\\\(?!\s*\[)|\\operatorname\{[a-z]{2,}\}|\\(?:
    (?:begin|end)\{(?:align\*|equation\*?|cases|[pb]?matrix)\}(?!\s*\[)
    |(?:alpha|beta|[gG]amma|[dD]elta|(?:var)?epsilon|zeta|eta|[tT]heta|iota|kappa|[lL]ambda|mu|nu
    |[xX]i|[pP]i|rho|[sS]igma|tau|(?:var)?phi|Phi|chi|[pP]si|[oO]mega|ell|infty|nabla|partial|top
    |approx|sim(?:eq)?|equiv|propto|[lgn]eq?|ll|gg|(?:not)?in|su[bp]set(?:eq)?|cup|cap|mid|pm|times
    |cdot|[lcvd]?dots|circ|odot|otimes|oplus|forall|exists|emptyset|prime|perp|setminus|iff|implies
    |to|gets|[lL]eftarrow|[rR]ightarrow|[lL]eftrightarrow|mapsto|[lr](?:angle|[vV]ert|floor|ceil)
    |var(?:theta|rho)|[uU]psilon|wedge|vee|land|lor|neg|div|mp|cong|succ(?:eq)?|prec(?:eq)?
    |sum|prod|int|[dt]?frac|binom|sqrt|left|right|[bB]igg?|q?quad|displaystyle
    |(?:wide)?(?:hat|tilde)|vec|d?dot|overline|underbrace|overset|underset
    |log|ln|exp|det|max|min|lim|sup|inf|Pr|sinh?|cosh?|tanh?|arc(?:sin|cos|tan)
    |text(?:bf|rm)?|mathbf|mathbb|mathcal|mathsf|boldsymbol)
    (?![A-Za-z])))*""",
    re.VERBOSE,
)
REWRITES = {
    r"\{align(ed)?\}": "{align*}",  # unnumbered, as in JupyterLab
    r"\\mathrm(?=\{[A-Za-z]+\})": r"\\text",  # or a single letter would be italic
    r"\\bar(?![A-Za-z])": r"\\overline",  # or it would be as short as a dot
}
VARIANTS = {None, "bold", "bold-italic"}  # style.css draws these, which Chromium would ignore
OPERATORS = set("⟂⧵⟺⟹⪯⪰±∓")  # which the converter takes for letters
TIGHT = set("|‖/∇∞.")  # which browsers would set apart from their operands
LIMITS = {"max", "min", "lim", "sup", "inf"}
OPENING, SIGNS = set("([{"), set("−+±∓")
BEFORE_A_SIGN = OPENING | set("=≠≈∼∝←→<>≤≥×·,;")
THIN, QQUAD = "0.167em", "2em"


class NeedsMathJax(Exception):
    """Holds TeX that the converter cannot be trusted with."""


def for_mathjax(tex: str, block: bool) -> str:
    marked = rf"\[{tex}\]" if block else rf"\({tex}\)"
    return f'<span class="tex">{escape(marked)}</span>'


def mathml(tex: str, block: bool) -> str:
    r"""MathML cannot break a line, so a displayed equation comes in parts, cut at each \qquad."""
    tidied = tex
    for pattern, better in REWRITES.items():
        tidied = re.sub(pattern, better, tidied)
    if not SET_RIGHTLY.fullmatch(tidied):
        raise NeedsMathJax(tex)
    try:
        math = convert_to_element(tidied, display="block" if block else "inline")
    except Exception as error:  # the library's errors have no base class of their own
        raise NeedsMathJax(tex) from error
    for node in math.iter():
        node.text = unescape(node.text or "")
        left_over = "\\" in node.text or (node.tag, node.text) == ("mi", "&")
        if left_over or "linebreak" in node.attrib or node.get("mathvariant") not in VARIANTS:
            raise NeedsMathJax(tex)
        if "Α" <= node.text <= "Ω":  # Greek capitals
            node.attrib.setdefault("mathvariant", "normal")
        elif node.text in OPERATORS:
            node.tag = "mo"
        elif node.text in TIGHT:
            node.attrib |= {"lspace": "0", "rspace": "0"}
        elif node.tag != "mtext" and re.fullmatch("[a-z]{2,}|Pr", node.text):
            node.tag = "mo"  # or "p log p" would run together
            node.attrib |= {"lspace": THIN, "rspace": THIN}
        elif node.tag == "msub" and node[0].text in LIMITS:
            node.tag = "munder"
            node[0].set("movablelimits", "true")  # back to the side, in a line or a fraction
    for row in math.iter("mrow"):
        _close_up(row)
    parts = groupby(math[0], lambda node: block and node.get("width") == QQUAD)
    return "".join(
        f'<math display="{math.get("display")}">{"".join(map(_html, nodes))}</math>'
        for is_gap, nodes in parts
        if not is_gap
    )


def _close_up(row: Element) -> None:
    """As in TeX, no gap follows the name in "exp(−x)", nor the sign."""
    for before, node in pairwise(node for node in row if node.tag != "mspace"):
        if node.text in SIGNS and before.text in BEFORE_A_SIGN:
            node.set("form", "prefix")
        elif node.text in OPENING and before.get("rspace") == THIN:
            before.set("rspace", "0")


def _html(node: Element) -> str:
    return tostring(node, encoding="unicode", short_empty_elements=False)
