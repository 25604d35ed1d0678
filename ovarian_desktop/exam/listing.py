"""Names and answers in a sentence."""

from collections.abc import Iterable

from ovarian_desktop.exam.parsing import Value, as_text


def listed(names: Iterable[str], joiner: str = "and", most: int | None = None) -> str:
    """Such as "A, B and C". Given `most`, a longer list ends as "A, B and 5 more"."""
    shown = list(names)
    if most is not None and len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    return f" {joiner} ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def written(value: Value) -> str:
    """An answer for a reader: `as_text`, without the digits that only the parser needs."""
    return f"{value:.7g}" if type(value) is float else as_text(value)


def sentence(text: str) -> str:
    """With a full stop, unless it is empty or has its own end."""
    return f"{text}." if text and text[-1] not in ".?!" else text


def upper_first(text: str) -> str:
    """Unlike `str.capitalize`, it leaves CA 125 and O-RADS as they are."""
    return text[:1].upper() + text[1:]


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]
