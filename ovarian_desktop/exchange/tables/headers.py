"""Which field a column's header stands for, and what else the header says."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ovarian_desktop.exam.declaration import Field, Kind
from ovarian_desktop.exam.fields import CLINICAL, FIELDS
from ovarian_desktop.exam.parsing import UNITS, plain, unit_named
from ovarian_desktop.exam.symbols import SYMBOL_FIELDS
from ovarian_desktop.exchange.tables.sheets import MAX_COLUMNS

TARGETS = FIELDS | SYMBOL_FIELDS
"""All that a column can be read as: the exam's fields, and the first paper's symbols."""

_BY_NAME = {
    plain(name): field
    for field in reversed(TARGETS.values())
    for name in (field.name, field.label, *field.synonyms)
}
# "Malignant" and "Smooth" can head a column, but a row is no header for holding them.
_ANSWERS = {plain(choice.value) for each in FIELDS.values() for choice in each.choices}
_LONGEST = 300
NUMERIC = re.compile(r"[<>]?[-+]?[\d.,:/ -]+")
_BRACKETS = re.compile(r"[(\[]([^)\]]*)[)\]]")
_LAST_WORD = re.compile(r"(.+?)(?:[\s_,.]+in)?[\s_,.]+([a-z]+(?:[/_.][a-z]+)?)", re.IGNORECASE)
_LEGEND = re.compile(r"(\d+)\s*[=:]\s*([<>]?\s*\d+(?:-\d+)?(?!\s*[=:])|[^\d=,;/]+)")
_REVERSE_LEGEND = re.compile(r"([^\W\d][^\d=,;/]*?)\s*[=:]\s*(\d+)")
_YES_OR_NO = re.compile(r"y(es)?/no?|no?/y(es)?|0/1|1/0|1/2", re.IGNORECASE)
_REMARK = re.compile(
    r"[(\[].*[)\]]|[^\d\s/]{1,6}/[^\d\s]{1,4}|%|units?|ml|k?g|months|\w+ ?=.+", re.I
)
_NEUTRAL_REMARK = re.compile(
    r"pre-?op\w*|max\w*|largest|serum|iota|count|number|no?\.?|choice=yes"
    r"|at (scan|exam|diagnosis|surgery)|\d ?[-–] ?\d|l(eft)?/r(ight)?|pre/post"
    r"|benign/malignant|[dmy]+[-/.][dmy]+[-/.][dmy]+|-|",
    re.IGNORECASE,
)
_NEUTRAL_WORD = (
    r"pre[-_ ]?(op(erative)?|surgery|treatment)|before surgery|baseline|initial|serum|plasma|blood"
    r"|levels?|values?|concentration|result|tumou?r[_ ]marker|patient('?s)?|ultrasound|us|status"
    r"|max(imum|imal)?|largest|presence[_ ]of|of|the|at[_ ](scan|exam|diagnosis|baseline)"
)
_NEUTRAL_START = re.compile(rf"^({_NEUTRAL_WORD})[\s_.,:-]+", re.IGNORECASE)
_NEUTRAL_END = re.compile(rf"[\s_.,:-]+({_NEUTRAL_WORD})[\s.:?]*$", re.IGNORECASE)
_CHECKBOX = re.compile(r"(.+?)(?: ?\(choice=['\"]?(.+?)['\"]?\)|(?:___|#)(\w.*))")


@dataclass(frozen=True)
class Match:
    field: Field
    unit: str | None = None
    doubt: str | None = None
    """A remark that may change the meaning, as in "Lesion (mL)" or "CA 125 (log)"."""
    exact: bool = True
    """False if the name stands among other words, as in "Preoperative serum CA 125"."""


@lru_cache(maxsize=4096)
def match(header: str) -> Match | None:
    if len(header) > _LONGEST:
        return None
    name, remarks = split(header)
    field, unit = _named(name.rstrip(" .:?"))
    exact = True
    for shorter in () if field else _without_neutral_words(name):
        found, found_unit = _named(shorter)
        # A "preoperative diagnosis" is not the histology, nor a "baseline date" the exam's.
        if found and found.name in CLINICAL and found.kind not in (Kind.TEXT, Kind.DATE):
            field, unit, exact = found, found_unit, False
            break
    doubts = []
    for remark in remarks:
        if named := unit_named(remark):
            unit = named
        elif _YES_OR_NO.fullmatch(remark):
            field = TARGETS["Pap"] if field is FIELDS["papillations"] else field
            doubts += [remark] if field and field.kind in (Kind.NUMBER, Kind.COUNT) else []
        elif not (_NEUTRAL_REMARK.fullmatch(remark) or legend(f"({remark})")):
            doubts += [] if field and _BY_NAME.get(plain(remark)) is field else [remark]
    if unit and not field:  # "Solid (cm)" is solid_mm, though "Solid" alone need not be.
        field = _BY_NAME.get(plain(name) + "mm")
    if not field:
        return None
    if unit and unit not in UNITS.get(field.unit, ()):
        return Match(field, doubt=unit, exact=exact)
    return Match(field, unit, doubts[0] if doubts else None, exact)


def header_score(texts: Sequence[str]) -> int:
    """How much a row's filled cells look like a header: its names, known fields threefold."""
    names = [text for text in texts if not NUMERIC.fullmatch(text) and len(text) <= _LONGEST]
    matches = (match(name) for name in names if plain(name) not in _ANSWERS)
    known = len({found.field.name for found in matches if found})
    return len(set(names)) + 2 * known if known > 2 or len(names) > 0.8 * len(texts) else 0


def is_remark(text: str) -> bool:
    """Whether a cell says how its column is to be read, as "cm" and "1=no, 2=yes" do."""
    return bool(unit_named(text) or _REMARK.fullmatch(text) or _YES_OR_NO.fullmatch(text))


def split(header: str) -> tuple[str, list[str]]:
    """A header's name, and the remarks that it has in brackets."""
    remarks = [part.strip() for each in _BRACKETS.findall(header) for part in _parts(each)]
    return _BRACKETS.sub(" ", header).strip(), remarks


def _parts(remark: str) -> list[str]:
    return [remark] if re.search("[=:]", remark) else re.split("[,;]", remark)


def _without_neutral_words(name: str) -> Iterator[str]:
    """A name with more and more of the neutral words at its two ends taken off."""
    while True:
        before = core = name
        while (shorter := _NEUTRAL_END.sub("", core)) != core:
            yield (core := shorter)
        if (name := _NEUTRAL_START.sub("", name)) == before:
            return
        yield name


def checkbox(header: str) -> tuple[str, str] | None:
    """A box's question and option: "Ascites (choice=Yes)", "ascites___1" or "ascites#Yes"."""
    found = _CHECKBOX.fullmatch(header) if len(header) <= _LONGEST else None
    return (found[1], found[2] or found[3]) if found else None


def _named(name: str) -> tuple[Field | None, str | None]:
    if "%" in name:
        return None, None
    found = _LAST_WORD.fullmatch(name)
    unit = unit_named(found[2].replace(".", "/")) if found else None
    if field := _BY_NAME.get(plain(name)):
        in_name = field.unit == "mm" and plain(name).endswith("mm")
        return field, "mm" if in_name else None
    if found and unit:
        return _BY_NAME.get(plain(found[1])) or _BY_NAME.get(plain(found[1]) + "mm"), unit
    return None, None


def legend(header: str) -> dict[str, str]:
    """The meanings of codes that a header spells out, as in "Ascites (1 = yes, 2 = no)"."""
    for remark in split(header)[1]:
        if remark[:1].isdigit():
            pairs = _LEGEND.findall(remark)
        else:
            pairs = [(code, meaning) for meaning, code in _REVERSE_LEGEND.findall(remark)]
        if pairs:
            return {code: meaning.strip() for code, meaning in pairs}
    return {}


def stated_day_first(header: str) -> bool | None:
    """The order in a header such as "Date (dd/mm/yyyy)"."""
    found = re.search(r"\b(d+)[-/.]m+[-/.]y|\bm+[-/.]d+[-/.]y", header, re.IGNORECASE)
    return bool(found[1]) if found else None


@lru_cache(maxsize=MAX_COLUMNS)
def comparable(header: str) -> str:
    """A header without case, spaces or punctuation, but for what tells LYM# from LYM%."""
    return plain(header.replace("%", "pct").replace("#", "num"))


def same_column(header: str, wanted: str) -> bool:
    """Whether only a unit, given on one side alone, sets two headers apart."""
    (name, remarks), (wanted_name, wanted_remarks) = split(header), split(wanted)
    return comparable(name) == comparable(wanted_name) and not (remarks and wanted_remarks)
