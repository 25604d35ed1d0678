"""The class that a diagnosis in words suggests. It is only ever a proposal, to be confirmed."""

import re
import tomllib
import unicodedata
from functools import cache

from ovarian_desktop.locations import RESOURCES

_LONGEST = 2_000


def proposed_class(diagnosis: str) -> str | None:
    """A value of the outcome, or None if the words do not settle it."""
    if "?" in diagnosis or len(diagnosis) > _LONGEST:
        return None
    found, text = set[str](), _normalised(diagnosis)
    for group, terms in _terms().items():
        text, count = terms.subn(" , ", text)
        found |= {group} if count else set()
    cancer = found & {"invasive", "malignant", "spread", "metastatic"}
    if found & {"doubt", "uncertain_behaviour"} or (cancer and "borderline" in found):
        return None
    if "metastatic" in found:
        return "metastatic"
    if "invasive" in found:
        # "Serous carcinoma, metastatic" may have spread from the ovary, or to it.
        return "malignant" if found & {"spread", "other_organ"} else "invasive"
    if cancer:
        return "metastatic" if "other_organ" in found and "benign" not in found else "malignant"
    if text.strip(", "):  # Words that the list does not know.
        return None
    if "borderline" in found:
        return "borderline"
    return "benign" if found & {"benign", "no_cancer"} else None


def _normalised(text: str) -> str:
    """In lower case and American spelling, without accents, and with spaces for punctuation."""
    text = unicodedata.normalize("NFKD", text.casefold())
    text = "".join(each for each in text if not unicodedata.combining(each))
    text = text.replace("tumour", "tumor").replace("haem", "hem").replace("aemia", "emia")
    return " ".join(re.findall(r"[^\W_]+", text))


@cache
def _terms() -> dict[str, re.Pattern[str]]:
    groups = tomllib.loads((RESOURCES / "histology_terms.toml").read_text(encoding="utf-8"))
    return {
        group: re.compile(rf"\b(?:{'|'.join(terms)})(?:s|ta)?\b") for group, terms in groups.items()
    }
