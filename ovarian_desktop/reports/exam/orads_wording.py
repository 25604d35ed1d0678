"""O-RADS's rows, management and objections to a typical label, in words."""

from ovarian_desktop.exam.fields import FIELDS, label_of
from ovarian_desktop.exam.findings import Needs
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.reports.exam.reason_wording import why
from ovarian_desktop.scores.orads import Orads
from ovarian_desktop.scores.orads_management import Management

GUIDELINE = "O-RADS US v2022"

_LABELS = {choice.value: choice.label.lower() for choice in FIELDS["typical_lesion"].choices}
_ROWS = {
    "unassessable": "cannot be assessed",
    "no-lesion": "no lesion",
    "follicle": "follicle: simple cyst up to 30 mm before the menopause",
    "typical": "typical {label}",
    "typical-small": "typical {label} under 100 mm",
    "typical-large": "typical {label}, 100 mm or more",
    "unilocular-small": "smooth unilocular cyst under 100 mm",
    "unilocular-large": "smooth unilocular cyst, 100 mm or more",
    "unilocular-irregular": "irregular unilocular cyst",
    "bilocular-small": "smooth bilocular cyst under 100 mm",
    "bilocular-large": "smooth bilocular cyst, 100 mm or more",
    "bilocular-irregular": "irregular bilocular cyst",
    "multilocular-small": "smooth multilocular cyst under 100 mm, colour score 1–3",
    "multilocular-vascular": "smooth multilocular cyst, colour score 4",
    "multilocular-large": "smooth multilocular cyst, 100 mm or more",
    "multilocular-irregular": "irregular multilocular cyst",
    "unilocular-solid": "unilocular cyst with a solid part, up to three papillations",
    "unilocular-papillary": "unilocular cyst with four or more papillations",
    "multilocular-solid": "bi- or multilocular cyst with a solid part, colour score 1–2",
    "multilocular-solid-vascular": "bi- or multilocular cyst with a solid part, colour score 3–4",
    "solid-avascular": "smooth solid, colour score 1",
    "solid-shadowing": "smooth solid with shadowing, colour score 2–3",
    "solid-no-shadowing": "smooth solid without shadowing, colour score 2–3",
    "solid-vascular": "smooth solid, colour score 4",
    "solid-irregular": "solid with an irregular contour",
    "nodules": "peritoneal nodules",
    "ascites": "ascites",
    "ascites-alone": "ascites, unless the ascites has another cause",
}
_MANAGEMENT = {
    Management.REPEAT: "Repeat the scan, or MRI",
    Management.NONE: "No follow-up",
    Management.NO_IMAGING: "No imaging follow-up",
    Management.OPTIONAL_AT_12: "A scan at 12 months is optional",
    Management.AT_12: "Scan at 12 months",
    Management.AT_12_UNLESS_REMOVED: "Scan at 12 months unless it is removed",
    Management.AT_6: "Scan at 6 months",
    Management.AT_3: "Scan at 2–3 months",
    Management.REVIEW: "Review by a scan within 2–3 months, a specialist scan or MRI",
    Management.CONFIRM: "Confirm by a scan at 2–3 months, a specialist scan or MRI; "
    "then scan at 12 months unless it is removed",
    Management.GYNAECOLOGIST: "Gynaecologist; unless it is removed, consider a scan within "
    "6 months",
    Management.GYNAECOLOGIST_OR_IMAGING: "Gynaecologist; unless it is removed, consider a scan "
    "within 6 months; a specialist scan or MRI is an option",
    Management.SPECIALIST: "Specialist scan, MRI or the oncologist's protocol; "
    "gynaecologist with oncology input, or gynaecological oncologist",
    Management.ONCOLOGIST: "Refer to a gynaecological oncologist",
    Management.SMALLER: "It is smaller, so no more scans are needed",
    Management.STABLE: "It has not grown: scan again, until 24 months from the first scan",
    Management.STABLE_TWO_YEARS: "It has been stable for two years, so no more scans are needed",
    Management.LARGER: "It is larger: scan at 12 and 24 months from the first scan",
    Management.LARGER_AT_TWO_YEARS: "It is larger after two years of follow-up: gynaecologist",
    Management.GYNAECOLOGIST_STABLE: "Gynaecologist; it has not grown, so scan at 12 and 24 "
    "months from the first scan",
    Management.GYNAECOLOGIST_ALONE: "It has not grown in two years: the gynaecologist decides on "
    "further scans",
}
_SAID_BY_THE_PLAN = (
    *(Management.NONE, Management.AT_12, Management.AT_6, Management.AT_3, Management.REPEAT),
    *(Management.AT_12_UNLESS_REMOVED, Management.GYNAECOLOGIST, Management.SPECIALIST),
    *(Management.ONCOLOGIST, Management.NO_IMAGING),
)
_BEYOND_THE_PLAN = {
    key: f"{text} (O-RADS)." for key, text in _MANAGEMENT.items() if key not in _SAID_BY_THE_PLAN
} | {Management.GYNAECOLOGIST_OR_IMAGING: "A specialist scan or MRI is an option (O-RADS)."}
_OBJECTIONS = {
    "solid": "there is a solid part",
    "not-unilocular": "it is not unilocular",
    "postmenopausal": "she is postmenopausal",
    "locules": "it has more than three locules",
    "late-menopause": "the menopause was five years ago or more",
    "flow": "there is flow inside it",
    "vascular": "its flow is moderate or very strong",
    "content": "its content is not typical",
    "solid-atypical": "it is irregular, or has papillations or shadows",
    "irregular": "the wall is irregular",
    "large": "it is too large",
}


def row_text(score: Orads) -> str:
    return _ROWS[score.row].format(label=_LABELS[score.label]) if score.label else _ROWS[score.row]


def management_text(score: Orads) -> str:
    return why(Needs(*score.lacks)) if score.management is None else _MANAGEMENT[score.management]


def more_advice(score: Orads) -> str:
    """The management, where it says more than a plan's action and interval can."""
    return _BEYOND_THE_PLAN.get(score.management, "") if score.management else ""


def label_overridden(score: Orads, model: str) -> str:
    return (
        f"A typical {_LABELS[score.label]} is O-RADS {score.category}, but {model} takes no "
        "account of a typical look, and the more urgent plan stands."
    )


def label_notes(score: Orads) -> tuple[str, ...]:
    if score.objection:
        name, objection = _LABELS[score.label], _OBJECTIONS[score.objection]
        return (f"The O-RADS label “{name}” is set aside: {objection}.",)
    if score.open_questions:
        name, fields = _LABELS[score.label], listed(map(label_of, score.open_questions))
        return (
            f"The label “{name}” awaits an answer: {fields}. "
            "Until then the more cautious reading stands.",
        )
    return ()
