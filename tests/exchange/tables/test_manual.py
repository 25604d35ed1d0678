"""The manual's tables of columns are generated. To write them again, run this file as a script."""

import re

from ovarian_desktop.exam.declaration import Kind
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.parsing import plain
from ovarian_desktop.exam.variables import SYMBOLS, VARIABLES
from ovarian_desktop.locations import DOCS

PAGE = DOCS / "data-columns.md"


def values(field):
    if field.kind in (Kind.NUMBER, Kind.COUNT):
        bands = [f"`{choice.value}`" for choice in field.choices if choice.counts_as]
        return ", ".join((field.range_text, *bands))
    if field.kind is Kind.CHOICE:
        return ", ".join(f"`{choice.value}`" for choice in field.choices)
    return field.kind.value


def other_headers(field):
    names = {plain(name): name for name in reversed((field.name, field.label, *field.synonyms))}
    return ", ".join(sorted(set(names.values()) - {field.name}, key=str.casefold))


def table(*rows):
    lines = [f"| {' | '.join(row)} |".replace("<5", "`<5`") for row in rows]
    return "\n".join((lines[0], "|---" * len(rows[0]) + "|", *lines[1:]))


def current_page():
    fields = table(
        ("Column", "Values", "Meaning", "Also headed"),
        *(
            (f"`{name}`", values(each), each.definition, other_headers(each))
            for name, each in FIELDS.items()
        ),
    )
    by_field = {}
    for name in SYMBOLS:
        by_field.setdefault(VARIABLES[name].field, []).append(f"`{name}`")
    symbols = table(
        ("Column", "Symbols"), *((f"`{field}`", ", ".join(by_field[field])) for field in by_field)
    )
    page = PAGE.read_text(encoding="utf-8")
    for text in (fields, symbols):
        start = re.escape(text.partition("\n")[0])
        old = re.search(rf"^{start}(\n\|.*)*", page, re.MULTILINE)
        page = page.replace(old[0], text)
    return page


def test_the_tables_follow_the_declaration():
    assert PAGE.read_text(encoding="utf-8") == current_page(), (
        "run: python tests/exchange/tables/test_manual.py"
    )


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8", newline="\n")
