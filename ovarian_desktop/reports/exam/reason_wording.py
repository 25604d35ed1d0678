"""Why a result is not given."""

from ovarian_desktop.assessment.results import NoModel
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import Needs, NotGiven
from ovarian_desktop.exam.listing import listed

_NO_MODEL = {
    "pregnant": "Not validated in pregnancy",
    "none": "There is no lesion to assess",
    "not-assessable": "Not assessable",
}


def why(reason: NotGiven, most: int | None = None) -> str:
    if isinstance(reason, Needs):
        return f"Needs: {listed(map(label_of, reason.fields), most=most)}"
    return _NO_MODEL[reason.args[0]] if isinstance(reason, NoModel) else "No result"


def briefly(reason: NotGiven) -> str:
    """For a place with room for one line."""
    return why(reason, most=2)
