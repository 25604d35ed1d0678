"""What an amendment has changed."""

from collections.abc import Iterator
from typing import NamedTuple

from ovarian_desktop.exam.attachments import shown
from ovarian_desktop.exam.exam import LESION_ID, Exam, Texts
from ovarian_desktop.exam.fields import FIELDS


class AnswerChange(NamedTuple):
    lesion: int | None
    """Its position: in the earlier version if it was removed. None for what is asked once."""
    field: str
    before: str
    after: str


def changes(before: Exam, after: Exam) -> tuple[AnswerChange, ...]:
    """The answers that differ. A lesion is compared with itself, wherever it stands."""

    def differing(at: int | None, old: Texts, new: Texts) -> Iterator[AnswerChange]:
        for name in {**FIELDS, **old, **new}:
            if name != LESION_ID and old.get(name, "") != new.get(name, ""):
                yield AnswerChange(at, name, *(shown(name, each) for each in (old, new)))

    unpaired = dict(enumerate(before.lesions))
    earlier: dict[int, Texts] = {}
    for name in (LESION_ID, "side", ""):  # by identity, else by side, else in order
        for at, texts in enumerate(after.lesions):
            same = [n for n, old in unpaired.items() if old.get(name) == texts.get(name)]
            if same and at not in earlier and (name in texts or not name):
                earlier[at] = unpaired.pop(same[0])
    found = list(differing(None, before.patient, after.patient))
    for at, texts in enumerate(after.lesions):
        found += differing(at, earlier.get(at, {}), texts)
    for at, texts in unpaired.items():
        found += differing(at, texts, {})
    return tuple(found)
