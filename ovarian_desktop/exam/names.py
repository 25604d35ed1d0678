"""The forms in which patient IDs and names are compared."""

import unicodedata


def key_of_id(patient_id: str) -> str:
    """Case and stray spaces do not matter. Punctuation does: 1-23 is not 12-3."""
    return " ".join(patient_id.casefold().split())


def searchable(text: str) -> str:
    """Text without case or accents, which nobody types when looking for a name."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
