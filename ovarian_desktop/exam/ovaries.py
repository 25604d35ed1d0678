"""Each ovary's state. One without a lesion is an entry of the exam with its side and finding."""

from collections.abc import Sequence
from dataclasses import replace

from ovarian_desktop.exam.exam import Exam, Texts
from ovarian_desktop.exam.fields import SIDES


def _finding(entry: Texts) -> str:
    return entry.get("finding", "lesion")


def _is_ovary_alone(entry: Texts) -> bool:
    return entry.get("side") in SIDES and _finding(entry) != "lesion"


def lesion_positions(exam: Exam) -> list[int]:
    return [at for at, entry in enumerate(exam.lesions) if not _is_ovary_alone(entry)]


def lesions_on(exam: Exam, side: str) -> list[Texts]:
    return [e for e in exam.lesions if e.get("side") == side and not _is_ovary_alone(e)]


def state_of(exam: Exam, side: str) -> str:
    """A value of the field `finding`, or empty if nothing is said of that side."""
    findings = [_finding(entry) for entry in exam.lesions if entry.get("side") == side]
    return "lesion" if "lesion" in findings else next(iter(findings), "")


def with_state(exam: Exam, side: str, state: str, lesions: Sequence[Texts] = ()) -> Exam:
    """The exam with that side's entries replaced. For a lesion: by `lesions`, if there are any."""
    if state == state_of(exam, side):
        return exam
    entries = [entry for entry in exam.lesions if entry and entry.get("side") != side]
    unsided = (at for at, e in enumerate(entries) if "side" not in e and _finding(e) == "lesion")
    if state != "lesion":
        entries += [{"side": side, "finding": state}] if state else []
    elif (at := next(unsided, None)) is not None and not lesions:
        entries[at] = {**entries[at], "side": side}
    else:
        entries += lesions or [{"side": side}]
    return with_entries(exam, entries)


def with_entries(exam: Exam, entries: Sequence[Texts]) -> Exam:
    """Lesions first. Without any, a blank one keeps the exam unfinished while a side is open."""
    lesions = [entry for entry in entries if not _is_ovary_alone(entry)]
    taken = {entry.get("side") for entry in lesions}
    ovaries = [entry for entry in entries if _is_ovary_alone(entry) and entry["side"] not in taken]
    if not lesions and len({entry["side"] for entry in ovaries}) < len(SIDES):
        lesions = [{}]
    return replace(exam, lesions=(*lesions, *ovaries))
