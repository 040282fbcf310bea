"""TeX as MathML, which browsers set without any script."""

import re
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

FUNCTIONS = {"log", "ln", "exp", "det", "max", "min", "tanh"}
OPENING, CLOSING, TIGHT = set("([{"), set(")]}"), set("|‖/∇")
SIGNS, BEFORE_A_SIGN = set("−+±"), OPENING | set("=≈∝←<>≤≥,")
THIN = "0.167em"
_ALIGNED = re.compile(r"\{(aligned|eqnarray\*?|gather(ed|\*)?)\}")  # which the library lacks


def mathml(tex: str, display: str) -> str:
    """`display` is "inline" or "block"."""
    try:
        math = convert_to_element(_ALIGNED.sub("{align*}", tex), display=display)
    except Exception as error:  # the library's errors have no base class of their own
        raise ValueError(f"The equation {tex} cannot be set: {type(error).__name__}.") from error
    del math.attrib["xmlns"]  # HTML needs none
    for node in math.iter():
        if node.tag == "mi" and node.text == "&":
            raise ValueError(f"The equation {tex} cannot be set: write it with align or array.")
        node.text = node.text and unescape(node.text)
        if node.text and node.text.startswith("\\"):
            raise ValueError(f"The equation {tex} has the unknown command {node.text}.")
    for row in math.iter("mrow"):
        _space_as_tex_does(row)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def lines_of(tex: str) -> list[str]:
    r"""The parts between each \qquad that no bracket encloses. MathML cannot break a line."""
    depth, cuts = 0, [0]
    for token in re.finditer(r"\\[A-Za-z]+|\\.|[{}]", tex):
        depth += (token[0] in ("{", r"\left", r"\begin")) - (token[0] in ("}", r"\right", r"\end"))
        if token[0] == r"\qquad" and not depth:
            cuts += token.span()
    parts = (tex[start:end] for start, end in zip(cuts[::2], [*cuts[1::2], None], strict=True))
    return [part for part in parts if part.strip()]


def _space_as_tex_does(row: Element) -> None:
    """Browsers would run "log p" together, and set bars and signs apart from their operands."""
    edge = Element("mo")
    edge.text = "("
    nodes = [edge, *row, edge]
    for (before, node), after in zip(pairwise(nodes), nodes[2:], strict=False):
        if node.text in FUNCTIONS and node.tag != "mtext":
            node.tag = "mo"
            node.set("lspace", THIN if before.tag != "mo" or before.text in CLOSING else "0")
            node.set("rspace", "0" if after.text in OPENING else THIN)
        elif node.text in SIGNS and before.text in BEFORE_A_SIGN:
            node.attrib |= {"lspace": "0", "rspace": "0"}
        elif (base := node[0] if node.tag in ("msup", "msub") else node).text in TIGHT:
            base.attrib |= {"lspace": "0", "rspace": "0"}
