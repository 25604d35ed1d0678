"""The exam while it is being typed.

An answer that a later one makes pointless, such as the size of a solid part once the cyst is
called unilocular, leaves the exam. It is kept aside, and returns if the question does.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Self

from ovarian_desktop.exam import ovaries, rules
from ovarian_desktop.exam.attachments import for_another_id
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
    return exam.with_lesion(lesion, changed(exam.lesions[lesion]))


def not_asked(exam: Exam) -> dict[Slot, rules.NotAsked]:
    """The questions that the other answers settle or rule out, each with the reason."""
    lesions = [parse_texts(texts)[0] for texts in exam.lesions]
    reasons: dict[Slot, rules.NotAsked] = {
        (position, name): reason
        for position, answers in enumerate(lesions)
        for name, reason in rules.not_asked(answers).items()
    }
    once = rules.not_asked_of_exam(parse_texts(exam.patient)[0], lesions)
    return reasons | {(None, name): reason for name, reason in once.items()}


@dataclass(frozen=True)
class FormState:
    exam: Exam
    aside: Mapping[Slot, str] = field(default_factory=dict)
    displaced: Mapping[str, Sequence[Texts]] = field(default_factory=dict)
    """By side: the lesions that gave way when the ovary was called normal, or the like."""

    def answer(self, slot: Slot, text: str) -> Self:
        if slot[1] == "patient_id" and text.strip() != self.exam.patient_id:
            renamed = self._with(with_text(for_another_id(self.exam), slot, text))
            return replace(renamed, displaced={})  # Those lesions may hold images too.
        answered = self._with(with_text(self.exam, slot, text))
        if slot[1] == "side":  # A lesion takes the place of what was said of that ovary.
            return answered._rearranged(ovaries.with_entries(answered.exam, answered.exam.lesions))
        return answered

    def with_lesion(self, position: int, texts: Texts) -> Self:
        return self._with(self.exam.with_lesion(position, texts))

    def with_ovary(self, side: str, state: str) -> Self:
        lesions = ovaries.lesions_on(self.exam, side) or self.displaced.get(side, ())
        exam = ovaries.with_state(self.exam, side, state, lesions)
        return replace(self._rearranged(exam), displaced={**self.displaced, side: lesions})

    def add_lesion(self) -> Self:
        return self._rearranged(ovaries.with_entries(self.exam, (*self.exam.lesions, {})))

    def remove_lesion(self, position: int) -> Self:
        rest = [each for at, each in enumerate(self.exam.lesions) if at != position]
        return self._rearranged(ovaries.with_entries(self.exam, rest))

    def _rearranged(self, exam: Exam) -> Self:
        pairs = enumerate(zip_longest(self.exam.lesions, exam.lesions))
        return self._with(exam, {position for position, (old, new) in pairs if old != new})

    def _with(self, exam: Exam, moved: Container[int | None] = ()) -> Self:
        """`moved` are the positions that hold another lesion than before."""
        # Only what this change rules out: a contradiction in an imported exam must stay in view.
        skipped = not_asked(exam).keys()
        skipped_already = skipped & not_asked(self.exam).keys()
        aside = {slot: text for slot, text in self.aside.items() if slot[0] not in moved}
        for asked_again in aside.keys() - skipped:
            exam = with_text(exam, asked_again, aside.pop(asked_again))
            skipped = not_asked(exam).keys()
        for ruled_out in skipped - skipped_already:
            if ruled_out[0] not in moved and (earlier := text_at(exam, ruled_out)):
                aside[ruled_out] = earlier
                exam = with_text(exam, ruled_out, "")
        return replace(self, exam=exam, aside=aside)


class UndoHistory:
    """The form's earlier states. Typing on in one question is one step."""

    def __init__(self) -> None:
        self._done: list[tuple[FormState, int, str]] = []
        self._undone: list[tuple[FormState, int, str]] = []
        self._typing_in: tuple[int, str] | None = None

    def note(self, before: FormState, lesion: int, question: str, *, typing: bool) -> None:
        if not (typing and self._typing_in == (lesion, question)):
            self._done.append((before, lesion, question))
        self._typing_in = (lesion, question) if typing else None
        self._undone.clear()

    def step(self, now: FormState, *, back: bool) -> tuple[FormState, int, str] | None:
        """The state to return to, with the lesion and the question in which it differs."""
        source, target = (self._done, self._undone) if back else (self._undone, self._done)
        self._typing_in = None
        if not source:
            return None
        target.append((now, *source[-1][1:]))
        return source.pop()
