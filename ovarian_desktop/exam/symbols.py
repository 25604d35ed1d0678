"""Files that hold the first paper's symbols: back from its variables to the clinical answers."""

import math
from typing import Any

from ovarian_desktop.exam.declaration import Field, Kind, Level, yes_no
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.parsing import parse
from ovarian_desktop.exam.variables import CA125, OVER_10_LOCULES, VARIABLES

CODED_SYMBOLS = {
    name: variable
    for name, variable in VARIABLES.items()
    if name in (CA125, "Pap", OVER_10_LOCULES) or variable.level is not None
}
"""Symbols that a row keeps under their own name. The others are plain synonyms of a field."""


def _symbol_field(name: str) -> Field:
    label = f"{name}: {CODED_SYMBOLS[name].label}"
    if name != CA125:
        return yes_no(name, label, Level.LESION, "")
    highest = math.ceil(math.log(FIELDS["ca125"].high))
    return Field(name, label, Kind.NUMBER, Level.EXAM, "", low=-highest, high=highest)


SYMBOL_FIELDS = {name: _symbol_field(name) for name in CODED_SYMBOLS}

_CODED = frozenset(CODED_SYMBOLS)
_OF_FIELD = {
    field: [name for name, variable in CODED_SYMBOLS.items() if variable.field == field]
    for field in dict.fromkeys(variable.field for variable in CODED_SYMBOLS.values())
}


def fields_from_symbols(answers: dict[str, Any], faults: dict[str, str]) -> None:
    """Add the answers that a row's symbols imply, so that the published scores can use them."""
    if _CODED.isdisjoint(answers) and _CODED.isdisjoint(faults):
        return
    for field, symbols in _OF_FIELD.items():
        given = {name: answers[name] for name in symbols if name in answers}
        if fault := next((faults[name] for name in symbols if name in faults), None):
            faults[field] = fault
        elif fault := _conflict(field, given, answers.get(field)):
            faults.update(dict.fromkeys((field, *given), fault))
        elif (answer := _implied(field, given)) is not None:
            answers.setdefault(field, answer)


def _conflict(field: str, given: dict[str, Any], answer: Any) -> str | None:
    if len(chosen := [name for name, value in given.items() if value]) > 1:
        return f"{' and '.join(chosen)} cannot both be yes"
    if CA125 in given and given[CA125] > math.log(FIELDS[field].high):
        return f"{CA125} is the natural log of CA 125, so {given[CA125]:g} is impossible"
    for name, value in given.items():
        if answer is not None and abs(CODED_SYMBOLS[name].of({field: answer}) - value) > 0.05:
            return f"{name} disagrees with {field}"
    return None


def _implied(field: str, given: dict[str, Any]) -> Any:
    if CA125 in given:
        return math.exp(given[CA125])
    if "Pap" in given:
        return None if given["Pap"] else 0
    if OVER_10_LOCULES in given:
        return parse(FIELDS[field], ">10") if given[OVER_10_LOCULES] else None
    if field == "colour_score" and len(given) == 3 and not any(given.values()):
        return 1
    return next((VARIABLES[name].level for name, value in given.items() if value), None)
