"""What a spreadsheet's number format adds to a number: a percent sign, leading zeros, a unit."""

import re
from collections.abc import Callable
from functools import lru_cache

from ovarian_desktop.exam.parsing import as_text

_TOKEN = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].|General|.', re.IGNORECASE)
_PLACEHOLDERS = ("0", "#", "?")


def percent(number: float) -> str:
    return f"{_hundredfold(number)}%"


def _hundredfold(number: float) -> str:
    return as_text(float(f"{number * 100:.15g}"))


@lru_cache(256)
def formatter(code: str) -> Callable[[float], str] | None:
    """How a format shows a number, with every digit kept. None if it adds nothing, or is a date."""
    tokens = _TOKEN.findall(code)
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    tokens = ["#" if token.lower() == "general" else token for token in tokens]
    places = [at for at, token in enumerate(tokens) if token in _PLACEHOLDERS]
    if not places or any(token.lower() in tuple("ymdhse/") for token in tokens):
        return None
    prefix, suffix = _literal(tokens[: places[0]]), _literal(tokens[places[-1] + 1 :])
    mask = tokens[places[0] : places[-1] + 1]
    padded = "." not in mask and "," not in mask and mask.count("0") > 1
    if not (padded or (prefix + suffix).strip()):
        return None

    def show(number: float) -> str:
        figure = _hundredfold(number) if "%" in tokens else as_text(number)
        return prefix + (_fill(mask, figure) if padded and figure.isdigit() else figure) + suffix

    return show


def _literal(tokens: list[str]) -> str:
    """Without colours and padding, and the marks that group or end the digits."""
    return "".join(token.strip('"\\') for token in tokens if token[0] not in "[_*.,")


def _fill(mask: list[str], figure: str) -> str:
    """Digits go into a mask such as 000-0000 from the right."""
    digits, shown = list(figure), ""
    for token in reversed(mask):
        if token not in _PLACEHOLDERS:
            shown = _literal([token]) + shown
        elif digits or token == "0":
            shown = (digits.pop() if digits else "0") + shown
    return "".join(digits) + shown
