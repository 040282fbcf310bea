"""A notebook's cells as HTML, with equations set and pictures embedded, by way of a template."""

import os
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import partial
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Comment
from jinja2 import Environment, PackageLoader
from nbconvert.filters import Highlight2HTML, strip_ansi
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from relviz import plot
from relviz.course._pages._hidden import is_question
from relviz.course._pages._markdown import Typeset, to_html
from relviz.course._pages._math import NeedsMathJax, for_mathjax, mathml

NO_LIVE_LESSON = "#live"  # the foot of a page, which says how to get a kernel


class Renderer:
    """Fills in templates, and collects the `files` that the pages link to.

    `source` is the notebooks' folder, `pages` is each notebook's page, and `live` is the address
    of the folder of live notebooks.
    """

    def __init__(
        self,
        source: Path,
        pages: Mapping[str, str],
        report: Callable[[str], None],
        live: str | None = None,
    ) -> None:
        self.source, self.pages, self.report, self.live = source, pages, report, live
        self.files: dict[str, Path] = {}

    def page(self, name: str, template: str, context: Mapping[str, object]) -> str:
        """All of a page's formulas are set in one way, so that they look alike and share macros."""
        try:
            return self._templates(mathml).get_template(template).render(context)
        except NeedsMathJax as error:
            self.report(f"{name} needs a network, to fetch MathJax for: {error}")
            return self._templates(for_mathjax).get_template(template).render(context, mathjax=True)

    def live_lesson(self, notebook: str) -> str:
        return f"{self.live.rstrip('/')}/{quote(notebook)}" if self.live else NO_LIVE_LESSON

    def _templates(self, typeset: Typeset) -> Environment:
        def prose(markdown: str, attachments: NotebookNode | None = None) -> str:
            return self._linked(to_html(markdown, typeset), attachments)

        def phrase(markdown: str) -> str:
            """A heading's text. Read as a heading, "1. Maps" does not turn into a list."""
            return re.sub(r"</?h1.*?>|</?a\b.*?>", "", prose(f"# {markdown}")).strip()

        environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True)
        highlight = partial(Highlight2HTML(), language="ipython3")
        environment.filters.update(prose=prose, phrase=phrase, linked=self._linked)
        environment.filters.update(highlight=highlight, plain=strip_ansi, marked=self._marked)
        environment.globals.update(assets=plot.ASSETS, colors=HtmlFormatter().get_style_defs("pre"))
        environment.globals.update(live_lesson=self.live_lesson, is_question=is_question)
        return environment

    def _marked(self, html: str, notebook: str) -> str:
        """With a link to the live lesson at the end of whatever needs a kernel."""
        soup = BeautifulSoup(html, "html.parser")
        for element in soup.select(".needs-kernel"):
            link = {"class": "live", "href": self.live_lesson(notebook)}
            element.append(soup.new_tag("a", attrs=link, string="needs the live notebook"))
        return str(soup)

    def _linked(self, html: str, attachments: NotebookNode | None = None) -> str:
        """With no comments, and with addresses that work from the page."""
        soup = BeautifulSoup(html, "html.parser")
        for comment in soup.find_all(string=lambda text: isinstance(text, Comment)):
            comment.extract()
        pasted = {
            f"attachment:{name}": f"data:{kind};base64,{content}"
            for name, bundle in (attachments or {}).items()
            for kind, content in bundle.items()
        }
        for key in ("href", "src"):
            for element in soup.select(f"[{key}]"):
                url = str(element[key])
                element[key] = pasted.get(unquote(url)) or self._address(url, element.name)
        if not self.pages:  # a deck has no page to go to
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
