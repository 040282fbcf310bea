"""Mechanical mutations of a solution: one small change each, made in its syntax tree."""

import ast
from copy import deepcopy

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.MatMult, ast.Add],
    ast.Div: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq],
    ast.NotIn: [ast.In],
}
NAMES = {"sum": "mean", "argmin": "argmax", "argmax": "argmin", "log": "log1p", "exp": "exp2"}


def edits(node):
    """What might stand in this node's place, as text."""
    text = ast.unparse(node)
    yield f"-({text})"
    match node:
        case ast.BinOp(left, op, right):
            yield from map(ast.unparse, (left, right, ast.BinOp(right, op, left)))
            yield from (ast.unparse(ast.BinOp(left, new(), right)) for new in OPERATORS[type(op)])
        case ast.Compare(left, [op], rest):
            yield from (ast.unparse(ast.Compare(left, [n()], rest)) for n in OPERATORS[type(op)])
        case ast.Constant(bool(value)):
            yield repr(not value)
        case ast.Constant(int(value)):  # among them, every axis
            yield from map(repr, (value - 1, value + 1, None))
        case ast.Attribute(value, "T"):
            yield ast.unparse(value)
        case ast.Attribute(value, name) if name in NAMES:
            yield f"({ast.unparse(value)}).{NAMES[name]}"
        case ast.Call(_, [first, *_]):
            yield ast.unparse(first)
        case ast.Name():
            yield from (f"np.abs({text})", f"{text}**2", f"{text}[::-1]", f"{text}[:1]")


def mutants(source):
    """The source of each mutant of a function."""
    (function,) = ast.parse(source).body
    for name in (argument.arg for argument in function.args.args):  # each argument ignored
        for constant in (f"np.zeros_like({name})", f"np.ones_like({name})", "[]"):
            mutant = deepcopy(function)
            mutant.body.insert(1, ast.parse(f"{name} = {constant}").body[0])
            yield ast.unparse(mutant)
    text = ast.unparse(function)
    yield text.replace("@", "*")
    lines = text.encode().splitlines()
    for statement in ast.parse(text).body[0].body[1:]:
        for node in ast.walk(statement.value):
            if isinstance(node, ast.Slice | ast.Starred | ast.Tuple):
                continue
            if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", 0), ast.Store):
                k, line = node.lineno - 1, lines[node.lineno - 1]
                for new in edits(node):
                    changed = f"({new})".encode().join(
                        [line[: node.col_offset], line[node.end_col_offset :]]
                    )
                    yield b"\n".join([*lines[:k], changed, *lines[k + 1 :]]).decode()
