"""Inside a page's worker, on Pyodide: run a student's answer as a notebook would, and check it."""

import ast
import json
import linecache
import re
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from html import escape
from importlib import import_module
from io import StringIO
from pathlib import Path
from traceback import format_exception_only
from typing import Any

import numpy as np

from relviz import course, equations
from relviz.course._feedback import Feedback, Verdict

DEFINITIONS = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign
ANSWER = Path("your answer")


def reply(name: str, module: str, checker: str, answer: str, *earlier: str) -> str:
    """The outcome as JSON. `module.checker.check` is what checks the function called `name`."""
    namespace = {"__name__": "__main__", "np": np, "course": course, "equations": equations}
    check = getattr(import_module(module), checker).check
    _define(earlier, namespace)
    namespace.pop(name, None)
    with redirect_stdout(StringIO()) as printed:
        feedback = _run(answer, name, namespace)
        if feedback is None:
            feedback = replace(check(namespace[name]), help=())  # which the page has already
    if feedback.verdict is Verdict.UNFINISHED:  # there is no cell to run again
        feedback = replace(
            feedback, message="Replace each ... with your code, and return a result."
        )
    html = f"<pre>{escape(printed.getvalue())}</pre>{feedback._repr_html_()}"
    return json.dumps({"right": bool(feedback), "html": html})


def _define(cells: tuple[str, ...], namespace: dict[str, Any]) -> None:
    """Whatever the earlier cells define with no more than numpy."""
    for cell in cells:
        with suppress(SyntaxError), redirect_stdout(StringIO()):
            for statement in ast.parse(re.sub(r"(?m)^[%!].*", "", cell)).body:
                if isinstance(statement, DEFINITIONS):
                    with suppress(Exception):
                        exec(ast.unparse(statement), namespace)


def _run(answer: str, name: str, namespace: dict[str, Any]) -> Feedback | None:
    """Run the student's text, and say what keeps it from being checked, if anything."""
    ANSWER.write_text(answer, encoding="utf-8")  # so that an error can quote its line
    linecache.clearcache()
    try:
        exec(compile(answer, ANSWER, "exec"), namespace)
    except (Exception, SystemExit) as error:
        evidence = "".join(format_exception_only(error))
        return Feedback(Verdict.WRONG, "Python cannot run this.", evidence)
    if not callable(namespace.get(name)):
        return Feedback(Verdict.WRONG, f"The function must be called {name}.")
    return None
