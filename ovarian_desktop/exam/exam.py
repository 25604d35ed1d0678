"""An exam as it was typed. This is what the form edits and what the record keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

from ovarian_desktop.exam.assembly import Row, examine_lesions
from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.fields import ATTACHED, FIELDS, PER_LESION, PERSONAL
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.parsing import Unreadable, Value, as_text, parse
from ovarian_desktop.exam.sizes import SIZES, as_typed, size_text
from ovarian_desktop.exam.symbols import CODED_SYMBOLS, SYMBOL_FIELDS

Texts = Mapping[str, str]

LESION_ID = "lesion_id"
"""Among a lesion's texts: its identity in the record, the same at each exam. It is no field."""
NO_ANSWERS = (LESION_ID, *ATTACHED)

_STANDARD = FIELDS | SYMBOL_FIELDS
_IMPERSONAL = _STANDARD.keys() - {*PERSONAL}
_OF_A_LESION = {*PER_LESION, *SYMBOL_FIELDS, "outcome"}


@dataclass(frozen=True)
class Exam:
    """Texts by field name; a choice is its `value`. What is absent or empty is unanswered."""

    patient: Texts = field(default_factory=dict)
    """All that is asked once, the clinic's `oncology_centre` and a local model's own inputs."""
    lesions: tuple[Texts, ...] = field(default_factory=lambda: ({},))

    @property
    def patient_id(self) -> str:
        return self.patient.get("patient_id", "").strip()

    def findings(self, own_fields: Sequence[Field] = ()) -> list[Findings]:
        """Each lesion's checked answers. `own_fields` are a local model's, such as HE4."""
        fields = _STANDARD | {own.name: own for own in own_fields} if own_fields else _STANDARD
        return examine_lesions(
            [parse_texts({**self.patient, **lesion}, fields) for lesion in self.lesions]
        )

    def with_lesion(self, position: int, texts: Texts) -> Self:
        lesions = (texts if at == position else each for at, each in enumerate(self.lesions))
        return replace(self, lesions=tuple(lesions))

    def with_unit(self, lesion: int, name: str, unit: str) -> Self:
        """With a bare size settled for good."""
        texts = self.lesions[lesion]
        return self.with_lesion(lesion, {**texts, name: f"{texts[name].rstrip(' .')} {unit}"})

    @classmethod
    def of(cls, lesions: Sequence[Mapping[str, Any]]) -> Self:
        """The exam that has these parsed values, one mapping per lesion.

        The first gives what is asked once. A clinic's own column is a lesion's if it varies.
        """
        rows = [{name: _text(name, value) for name, value in each.items()} for each in lesions]
        patient = rows[0]
        varying = {name for row in rows[1:] for name, _ in row.items() ^ patient.items()}
        apart = _OF_A_LESION | (varying - FIELDS.keys()) if varying else _OF_A_LESION
        return cls(
            {name: text for name, text in patient.items() if name not in apart},
            tuple({name: text for name, text in row.items() if name in apart} for row in rows),
        )


def _text(name: str, value: Any) -> str:
    return size_text(value) if name in SIZES and not isinstance(value, str) else as_text(value)


@lru_cache(16_384)
def _parsed(name: str, text: str) -> Value | None:
    """Every keystroke reads the whole exam again, and a record's exams repeat the same answers.

    What may name her must not linger here.
    """
    return parse(_STANDARD[name], text)


def parse_texts(texts: Texts, fields: Mapping[str, Field] = FIELDS) -> Row:
    """The values of the texts that can be read, and the problems of those that cannot."""
    values: dict[str, Any] = {}
    problems = {}
    for name, text in texts.items():
        # An imported symbol, such as locules_gt_10, counts until its question is answered.
        if name not in fields or (name in CODED_SYMBOLS and texts.get(CODED_SYMBOLS[name].field)):
            continue
        try:
            value = _parsed(name, text) if name in _IMPERSONAL else parse(fields[name], text)
        except Unreadable as error:
            problems[name] = str(error)
            continue
        if value is not None:
            values[name] = value
    for name in values.keys() & SIZES:
        values[name] = as_typed(values[name], texts[name])
    return values, problems
