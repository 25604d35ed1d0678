"""Why a result is not given."""

from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import Needs, NotGiven
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.scores.orads import NotApplicable

_NOT_APPLICABLE = {
    "pregnant": "Not validated in pregnancy",
    "none": "There is no lesion to assess",
    "not-seen": "The ovary was not seen",
    "removed": "The ovary has been removed",
    "not-assessable": "Not assessable",
}


def why(reason: NotGiven, most: int | None = None) -> str:
    if isinstance(reason, Needs):
        return f"Needs: {listed(map(label_of, reason.fields), most=most)}"
    return _NOT_APPLICABLE[reason.args[0]] if isinstance(reason, NotApplicable) else "No result"


def briefly(reason: NotGiven) -> str:
    """For a place with room for one line."""
    return why(reason, most=2)
