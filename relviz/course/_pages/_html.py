"""A notebook's cells as HTML, with equations set and pictures embedded, by way of a template."""

import os
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import Comment
from jinja2 import Environment, PackageLoader, Template
from nbconvert.filters import Highlight2HTML, strip_ansi
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from relviz import plot
from relviz.course._pages._markdown import Typeset, parse, set_formulas, to_html
from relviz.course._pages._math import NeedsMathJax, for_mathjax, mathml

NO_LIVE_LESSON = "#live"  # the foot of a page, which says how to get a kernel


@dataclass
class Renderer:
    """Fills in templates, and collects the `files` that the pages link to.

    `source` is the notebooks' folder, `pages` is each notebook's page, and `live` is the address
    of the folder of live notebooks.
    """

    source: Path
    pages: Mapping[str, str]
    report: Callable[[str], None]
    live: str | None = None
    files: dict[str, Path] = field(default_factory=dict)

    def page(self, name: str, template: str, **context: object) -> str:
        """All of a page's formulas are set in one way, so that they look alike and share macros."""
        try:
            return self._template(template, mathml).render(context)
        except NeedsMathJax as error:
            self.report(f"{name} needs a network, to fetch MathJax for: {error}")
            return self._template(template, for_mathjax).render(context, mathjax=True)

    def live_lesson(self, notebook: str) -> str:
        return f"{self.live.rstrip('/')}/{quote(notebook)}" if self.live else NO_LIVE_LESSON

    def _template(self, name: str, typeset: Typeset) -> Template:
        environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True)
        environment.filters.update(
            markdown=to_html,
            finished=partial(self._finished, typeset),
            unlinked=partial(re.sub, r"</?a\b.*?>", ""),
            highlight=partial(Highlight2HTML(), language="ipython3"),
            plain=strip_ansi,
        )
        environment.globals.update(
            assets=plot.ASSETS,
            colors=HtmlFormatter().get_style_defs("pre"),
            live_lesson=self.live_lesson,
        )
        return environment.get_template(name)

    def _finished(
        self, typeset: Typeset, html: str, pasted: NotebookNode | None = None, notebook: str = ""
    ) -> str:
        """With no comments, with its formulas set, and with addresses that work from the page.

        In a `notebook`'s page, whatever needs a kernel ends with a link to the live lesson.
        """
        soup = parse(html)
        for comment in soup.find_all(string=lambda text: isinstance(text, Comment)):
            comment.extract()
        set_formulas(soup, typeset)
        pictures = {
            f"attachment:{name}": f"data:{kind};base64,{content}"
            for name, bundle in (pasted or {}).items()
            for kind, content in bundle.items()
        }
        for key in ("href", "src"):
            for element in soup.select(f"[{key}]"):
                url = str(element[key])
                element[key] = pictures.get(unquote(url)) or self._address(url, element.name)
        if notebook:
            live = {"class": "live", "href": self.live_lesson(notebook)}
            for element in soup.select(".needs-kernel"):
                element.append(soup.new_tag("a", attrs=live, string="needs the live notebook"))
        elif not self.pages:  # a deck has no page to go to
            for link in soup.select(f'a[href="{NO_LIVE_LESSON}"]'):
                link.unwrap()
        return str(soup)

    def _address(self, url: str, tag: str) -> str:
        if not re.match(r"(?![\w+.-]+:)[^/#?]", url):  # only a relative path names one of our files
            return url
        parts = urlsplit(url)
        name = Path(os.path.normpath(unquote(parts.path))).as_posix()
        path = self.source / name
        if name in self.pages:
            return parts._replace(path=quote(self.pages[name])).geturl()
        if path.suffix == ".ipynb":  # a copy would give away its hidden cells
            return self.live_lesson(name)
        is_inside = not name.startswith("../") and path.resolve().is_relative_to(self.source)
        if not (is_inside and path.is_file()):
            self.report(f"{url} is linked to, but is no file in {self.source}.")
        elif tag == "img":
            return f"data:{guess_type(name)[0]};base64,{b64encode(path.read_bytes()).decode()}"
        else:
            self.files[name] = path
        return url
