"""The gallery's front door. Its widget loads on first use, as a page has no ipywidgets."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relviz.course._gallery_widget import Gallery


def gallery() -> "Gallery":
    """The explorers behind a row of buttons. Each is fitted when it is first opened.

    Returns
    -------
    Gallery
        A widget.

    Examples
    --------
    >>> gallery()
    <relviz gallery>
    """
    from relviz.course._gallery_widget import Gallery

    return Gallery()
