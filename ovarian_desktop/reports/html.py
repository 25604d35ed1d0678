"""A document as one HTML file that needs nothing else, and in which no text is markup."""

import base64
from collections.abc import Mapping

from ovarian_desktop import __version__
from ovarian_desktop.reports.document import Document
from ovarian_desktop.reports.templates import render


def to_html(document: Document, drawings: Mapping[str, bytes]) -> str:
    """`drawings` holds the SVG of each figure, by its name."""
    return render(
        "document.html",
        document=document,
        drawings={name: base64.b64encode(svg).decode() for name, svg in drawings.items()},
        version=__version__,
    )
