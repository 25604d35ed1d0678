"""The papers' own figures, and how they stand beside ours without being mistaken for them."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ovarian_desktop.locations import RESOURCES
from ovarian_desktop.reports.document import Table
from ovarian_desktop.reports.wording import NONE


def published(paper: str) -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "papers" / f"{paper}.toml").read_text(encoding="utf-8"))


def beside(table: Table, header: Sequence[str], rows: Iterable[Sequence[str] | None]) -> Table:
    """The table with the paper's columns added. None is a row that the paper does not have."""
    return replace(
        table,
        header=(*table.header, *(f"Paper: {heading}" for heading in header)),
        rows=[
            (*ours, *(theirs or [NONE] * len(header)))
            for ours, theirs in zip(table.rows, rows, strict=True)
        ],
        published=len(header),
    )
