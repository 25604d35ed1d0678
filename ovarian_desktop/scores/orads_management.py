"""What O-RADS US v2022 advises."""

from enum import StrEnum, auto

from ovarian_desktop.exam.findings import Findings


class Management(StrEnum):
    REPEAT = auto()
    NONE = auto()
    NO_IMAGING = auto()
    OPTIONAL_AT_12 = auto()
    AT_12 = auto()
    AT_12_UNLESS_REMOVED = auto()
    AT_6 = auto()
    AT_3 = auto()
    REVIEW = auto()
    CONFIRM = auto()
    GYNAECOLOGIST = auto()
    GYNAECOLOGIST_OR_IMAGING = auto()
    SPECIALIST = auto()
    ONCOLOGIST = auto()
    # At a later scan.
    SMALLER = auto()
    STABLE = auto()
    STABLE_TWO_YEARS = auto()
    LARGER = auto()
    LARGER_AT_TWO_YEARS = auto()
    GYNAECOLOGIST_STABLE = auto()
    GYNAECOLOGIST_ALONE = auto()


MONTHS: dict[Management | None, int] = {
    Management.OPTIONAL_AT_12: 12,
    Management.AT_12: 12,
    Management.AT_12_UNLESS_REMOVED: 12,
    Management.AT_6: 6,
    Management.AT_3: 2,
    Management.REVIEW: 2,
    Management.CONFIRM: 2,
    Management.GYNAECOLOGIST: 6,
    Management.GYNAECOLOGIST_OR_IMAGING: 6,
}
"""To the next scan. One at 2–3 months falls due at two."""
BY_CATEGORY = {
    0: Management.REPEAT,
    1: Management.NONE,
    3: Management.GYNAECOLOGIST,
    4: Management.SPECIALIST,
    5: Management.ONCOLOGIST,
}


def smooth_cyst_follow_up(findings: Findings) -> Management:
    """For a smooth cyst of one or two locules, under 100 mm."""
    size, locules = findings.need("lesion_mm", "locules")
    simple = locules == 1 and findings.need("content") == ["anechoic"]
    if size > (50 if simple else 30):
        return Management.AT_12 if simple else Management.AT_6
    if simple and size <= 30:
        return Management.NONE
    return Management.AT_12 if findings.need("postmenopausal") == [True] else Management.NONE


def typical_follow_up(label: str, findings: Findings) -> Management:
    """For a typical haemorrhagic cyst, dermoid or endometrioma under 100 mm."""
    (size,) = findings.need("lesion_mm")
    if label == "haemorrhagic":
        if findings.need("postmenopausal") == [True]:
            return Management.REVIEW
        return Management.NONE if size <= 50 else Management.AT_3
    if label == "dermoid" and size <= 30:
        return Management.OPTIONAL_AT_12
    if label == "endometrioma" and findings.need("postmenopausal") == [True]:
        return Management.CONFIRM
    return Management.AT_12_UNLESS_REMOVED
