"""Reading and running notebooks, and setting them as the pages of a site or as slide decks."""

from relviz.course._pages._answers import runtime_files
from relviz.course._pages._run import read_lessons, run
from relviz.course._pages._site import INDEX, page_name, site
from relviz.course._pages._slides import decks, plan_decks

__all__ = [
    "INDEX",
    "decks",
    "page_name",
    "plan_decks",
    "read_lessons",
    "run",
    "runtime_files",
    "site",
]
