"""What an exam carries beside its answers: the hospital's study, and each lesion's key images."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from ovarian_desktop.exam.exam import Exam, Texts, parse_texts
from ovarian_desktop.exam.fields import KEY_IMAGES, LINKED_STUDY

MOST_IMAGES = 6
"""For one lesion."""
FROM_STUDY = "s"
"""Begins the ID of an image that came from the linked study. The rest is hexadecimal."""


@dataclass(frozen=True)
class ImagingStudy:
    """An appointment, or the scan that it became. Dates are ISO. What is not given is empty."""

    patient_id: str = ""
    issuer: str = ""
    dicom_name: str = ""
    birth_date: str = ""
    sex: str = ""
    uid: str = ""
    study_id: str = ""
    accession: str = ""
    date: str = ""
    time: str = ""
    dicom_referrer: str = ""
    description: str = ""
    indication: str = ""
    pregnant: bool = False
    """The request says so. False says nothing."""

    @property
    def patient_name(self) -> str:
        return _readable(self.dicom_name)

    @property
    def answers(self) -> dict[str, str]:
        """What it fills in on the form."""
        return {
            "patient_id": self.patient_id,
            "patient_name": self.patient_name,
            "birth_date": self.birth_date,
            "accession": self.accession,
            "referrer": _readable(self.dicom_referrer),
            "indication": self.indication,
        }


@dataclass(frozen=True)
class KeyImage:
    jpeg: bytes
    study: ImagingStudy | None = None
    """Whose it says that it is. Only DICOM does."""
    number: int = 0
    """Its place in its series."""


def _readable(name: str) -> str:
    """Family^Given^Middle^Prefix^Suffix, in up to three scripts that = separates."""
    spellings = []
    for script in name.split("="):
        family, given, middle, prefix, suffix = (script.split("^") + [""] * 4)[:5]
        others = " ".join(filter(None, (prefix, given, middle, suffix)))
        spellings.append(", ".join(filter(None, (family, others))))
    return " / ".join(filter(None, spellings))


def study_of(exam: Exam) -> ImagingStudy | None:
    text = exam.patient.get(LINKED_STUDY)
    return ImagingStudy(**json.loads(text)) if text else None


def typed_patient(exam: Exam) -> ImagingStudy:
    """Who the form says that she is, and the day of her scan."""
    values = parse_texts(exam.patient)[0]
    id, born, day = (str(values.get(n, "")) for n in ("patient_id", "birth_date", "exam_date"))
    return ImagingStudy(patient_id=id, birth_date=born, date=day)


def with_study(exam: Exam, study: ImagingStudy | None) -> Exam:
    """The images of another study leave with it."""
    patient = {name: text for name, text in exam.patient.items() if name != LINKED_STUDY}
    if study:
        patient[LINKED_STUDY] = json.dumps(asdict(study))
    before = study_of(exam)
    if not (before and study and before.uid == study.uid):
        exam = _keeping_images(exam, lambda id: not id.startswith(FROM_STUDY))
    return replace(exam, patient=patient)


def own_texts(exam: Exam) -> Texts:
    """Without what its study filled in, unless that has been edited since."""
    brought = (study_of(exam) or ImagingStudy()).answers.items()
    return {name: text for name, text in exam.patient.items() if (name, text) not in brought}


def for_another_id(exam: Exam) -> Exam:
    """Unlinked. Every image leaves, a pasted one too: a scanner writes her ID into the picture."""
    unlinked = with_study(replace(exam, patient=own_texts(exam)), None)
    return _keeping_images(unlinked, lambda _: False)


def apart_from(exam: Exam, saved: Exam) -> Exam:
    """A saved exam that is reused for a new one leaves its study and its images behind."""
    old = all_images(saved)
    exam = _keeping_images(exam, lambda id: id not in old)
    if (study := study_of(exam)) is None or study != study_of(saved):
        return exam
    own = {
        n: text for n, text in exam.patient.items() if (n, text) != ("accession", study.accession)
    }
    return with_study(replace(exam, patient=own), None)


def images_of(lesion: Texts) -> list[str]:
    return lesion.get(KEY_IMAGES, "").split()


def all_images(exam: Exam) -> list[str]:
    return [id for lesion in exam.lesions for id in images_of(lesion)]


def _keeping_images(exam: Exam, stays: Callable[[str], bool]) -> Exam:
    for at, lesion in enumerate(exam.lesions):
        exam = with_images(exam, at, list(filter(stays, images_of(lesion))))
    return exam


def with_images(exam: Exam, position: int, images: Sequence[str]) -> Exam:
    lesion = {name: text for name, text in exam.lesions[position].items() if name != KEY_IMAGES}
    if images:
        lesion[KEY_IMAGES] = " ".join(dict.fromkeys(images))
    return exam.with_lesion(position, lesion)


def shown(name: str, texts: Texts) -> str:
    """An answer as it was typed. Of images, their number; of the study, only that there is one."""
    text = texts.get(name, "")
    return text and {KEY_IMAGES: str(len(text.split())), LINKED_STUDY: "linked"}.get(name, text)
