"""An exam as it was typed. This is what the form edits and what the record keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from ovarian_desktop.exam.declaration import Field, Kind
from ovarian_desktop.exam.fields import FIELDS, PER_LESION
from ovarian_desktop.exam.findings import Findings, Row, examine_lesions
from ovarian_desktop.exam.parsing import Unreadable, as_text, parse

Texts = Mapping[str, str]

LESION_ID = "lesion_id"
"""Among a lesion's texts: its identity in the record, the same at each exam. It is no field."""

# Every keystroke reads the whole exam again, and a record's exams repeat the same answers.
_parse_again = lru_cache(4096)(parse)


@dataclass(frozen=True)
class Exam:
    """Texts by field name; a choice is its `value`. What is absent or empty is unanswered."""

    patient: Texts = field(default_factory=dict)
    """All that is asked once, the clinic's `oncology_centre` and a local model's own inputs."""
    lesions: tuple[Texts, ...] = field(default_factory=lambda: ({},))

    def findings(self, own_fields: Sequence[Field] = ()) -> list[Findings]:
        """Each lesion's checked answers. `own_fields` are a local model's, such as HE4."""
        fields = FIELDS | {own.name: own for own in own_fields}
        return examine_lesions(
            [parse_texts({**self.patient, **lesion}, fields) for lesion in self.lesions]
        )

    @classmethod
    def of(cls, lesions: Sequence[Mapping[str, Any]]) -> Self:
        """The exam that has these parsed values, one mapping per lesion."""

        def texts(values: Mapping[str, Any], of_lesion: bool) -> Texts:
            return {
                name: as_text(value)
                for name, value in values.items()
                if _belongs_to_lesion(name) == of_lesion
            }

        return cls(texts(lesions[0], False), tuple(texts(values, True) for values in lesions))


def _belongs_to_lesion(name: str) -> bool:
    return name == "outcome" or name in PER_LESION


def parse_texts(texts: Texts, fields: Mapping[str, Field] = FIELDS) -> Row:
    """The values of the texts that can be read, and the problems of those that cannot."""
    values, problems = {}, {}
    for name, text in texts.items():
        if name not in fields:
            continue
        # Names and IDs must not linger in a cache.
        read = parse if fields[name].kind is Kind.TEXT else _parse_again
        try:
            if (value := read(fields[name], text)) is not None:
                values[name] = value
        except Unreadable as error:
            problems[name] = str(error)
    return values, problems
