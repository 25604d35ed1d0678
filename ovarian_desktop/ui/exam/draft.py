"""The exam while it is being typed.

An answer that a later one makes pointless, such as the size of a solid part once the cyst is
called unilocular, leaves the exam. It is kept aside, and returns if the question does.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from ovarian_desktop.exam import rules
from ovarian_desktop.exam.exam import Exam, Texts, parse_texts
from ovarian_desktop.exam.fields import PER_LESION

MOST_LESIONS = 4

Slot = tuple[int | None, str]
"""A lesion's position, or None for the patient, and a field's name."""


def slot_of(name: str, lesion: int) -> Slot:
    return (lesion if name in PER_LESION else None, name)


def text_at(exam: Exam, slot: Slot) -> str:
    lesion, name = slot
    return (exam.patient if lesion is None else exam.lesions[lesion]).get(name, "")


def with_text(exam: Exam, slot: Slot, text: str) -> Exam:
    lesion, name = slot

    def changed(texts: Texts) -> Texts:
        return {key: value for key, value in {**texts, name: text}.items() if value}

    if lesion is None:
        return replace(exam, patient=changed(exam.patient))
    lesions = (changed(each) if i == lesion else each for i, each in enumerate(exam.lesions))
    return replace(exam, lesions=tuple(lesions))


def not_asked(exam: Exam) -> dict[Slot, rules.NotAsked]:
    """The questions that the other answers settle or rule out, each with the reason."""
    lesions = [parse_texts(texts)[0] for texts in exam.lesions]
    reasons: dict[Slot, rules.NotAsked] = {
        (position, name): reason
        for position, answers in enumerate(lesions)
        for name, reason in rules.not_asked(answers).items()
    }
    if rules.on_both_sides(lesions):
        reasons[None, "bilateral"] = rules.NotAsked.BOTH_SIDES
    return reasons


@dataclass(frozen=True)
class Draft:
    exam: Exam
    aside: Mapping[Slot, str] = field(default_factory=dict)

    def answer(self, slot: Slot, text: str) -> Self:
        exam, aside = with_text(self.exam, slot, text), dict(self.aside)
        skipped = not_asked(exam).keys()
        # Only what this answer rules out: a contradiction in an imported exam must stay in view.
        skipped_already = skipped & not_asked(self.exam).keys()
        for asked_again in aside.keys() - skipped:
            exam = with_text(exam, asked_again, aside.pop(asked_again))
            skipped = not_asked(exam).keys()
        for ruled_out in skipped - skipped_already:
            if earlier := text_at(exam, ruled_out):
                aside[ruled_out] = earlier
                exam = with_text(exam, ruled_out, "")
        return type(self)(exam, aside)

    def add_lesion(self) -> Self:
        return replace(self, exam=replace(self.exam, lesions=(*self.exam.lesions, {})))

    def remove_lesion(self, position: int) -> Self:
        lesions = self.exam.lesions
        return type(self)(replace(self.exam, lesions=lesions[:position] + lesions[position + 1 :]))
