"""Between a study and DICOM's attributes."""

import logging
import re
import warnings
from contextlib import suppress
from datetime import date

from pydicom import Dataset, config
from pydicom.charset import convert_encodings
from pydicom.multival import MultiValue

from ovarian_desktop.exam.attachments import ImagingStudy

# Both libraries quote names and IDs when they log or warn.
for _library in ("pydicom", "pynetdicom"):
    logging.getLogger(_library).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module=_library)
# Scanners write invalid UIDs and overlong texts, which must come back to the PACS unchanged.
config.settings.reading_validation_mode = config.settings.writing_validation_mode = config.IGNORE

UTF_8 = "ISO_IR 192"
LATIN_1 = "ISO_IR 100"
KEYWORDS = {
    "patient_id": "PatientID",
    "issuer": "IssuerOfPatientID",
    "dicom_name": "PatientName",
    "birth_date": "PatientBirthDate",
    "sex": "PatientSex",
    "uid": "StudyInstanceUID",
    "study_id": "StudyID",
    "accession": "AccessionNumber",
    "date": "StudyDate",
    "time": "StudyTime",
    "dicom_referrer": "ReferringPhysicianName",
    "description": "StudyDescription",
}
_DATES = ("birth_date", "date")
_FREE_TEXTS = (
    *KEYWORDS.values(),
    "ReasonForTheRequestedProcedure",
    "RequestingPhysician",
    "RequestedProcedureDescription",
)
_ESCAPES = {b"\x1b$B": "\\ISO 2022 IR 87", b"\x1b$)C": "\\ISO 2022 IR 149"}


def text_of(dataset: Dataset, keyword: str) -> str:
    value = dataset.get(keyword)
    parts = value if isinstance(value, MultiValue) else [value or ""]
    return re.sub(r"[\x00-\x1f]+", " ", "\\".join(map(str, parts))).strip()


def iso_date(text: str) -> str:
    """Empty unless it is a date. Old scanners write 1961.03.04."""
    with suppress(ValueError):
        return date.fromisoformat(text.replace(".", "")).isoformat()
    return ""


def study_in(dataset: Dataset) -> ImagingStudy:
    texts = {name: text_of(dataset, keyword) for name, keyword in KEYWORDS.items()}
    texts |= {name: iso_date(texts[name]) for name in _DATES}
    return ImagingStudy(**texts, pregnant=False)


def dataset_of(study: ImagingStudy) -> Dataset:
    dataset = Dataset()
    dataset.SpecificCharacterSet = UTF_8
    for name, keyword in KEYWORDS.items():
        text = getattr(study, name)
        setattr(dataset, keyword, text.replace("-", "") if name in _DATES else text)
    return dataset


def settle_character_set(dataset: Dataset, fallback: str = "") -> bool:
    """Call it before any text is read. True if the letters are a guess.

    Some servers pass on a file's bytes and drop the attribute that says what they mean.
    """
    if dataset.get("SpecificCharacterSet"):
        return False
    elements = (dataset.get_item(keyword) for keyword in _FREE_TEXTS)
    raw = b" ".join(each.value for each in elements if each and isinstance(each.value, bytes))
    known = fallback or _evident_character_set(raw)
    encodings = convert_encodings((known or LATIN_1).split("\\"))
    implicit, little_endian = dataset.original_encoding
    dataset.set_original_encoding(implicit, little_endian, encodings)
    return not known


def _evident_character_set(raw: bytes) -> str:
    for escape, character_set in _ESCAPES.items():
        if escape in raw:
            return character_set
    return UTF_8 if raw.decode(errors="ignore").encode() == raw else ""
