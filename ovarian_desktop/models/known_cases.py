"""Made-up cases that a model file carries with their answers, to be replayed on loading.

Rows check the model's arithmetic. Exams check that the program still derives the inputs, ADNEX's
log-odds among them, as it did when the model was trained.
"""

from typing import Any

import numpy as np

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.models.inputs import Array
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.tumour_types import TypeModel

_TOLERANCE = 1e-7
_YES_NO = (
    *("postmenopausal", "history_ovarian_cancer", "ascites", "metastases", "bilateral"),
    *("shadows", "thick_septa", "papillary_flow", "oncology_centre"),
)
_EXAMS = (
    dict.fromkeys(_YES_NO, False)
    | {"age": 30, "ca125": 10, "lesion_type": "unilocular", "lesion_mm": 40, "solid_mm": 0}
    | {"locules": 1, "papillations": 0, "wall": "smooth", "content": "anechoic", "colour_score": 1},
    dict.fromkeys(_YES_NO, True)
    | {"age": 70, "ca125": 500, "lesion_type": "multilocular-solid", "lesion_mm": 100}
    | {"solid_mm": 30, "locules": 11, "papillations": 9, "wall": "irregular", "content": "mixed"}
    | {"colour_score": 4, "pi": 0.5, "ri": 0.4, "psv": 30, "tamx": 20},
)


def known_cases(model: RiskModel | TypeModel) -> dict[str, Any]:
    low, median, high = np.array([(each.low, each.median, each.high) for each in model.inputs]).T
    odd = np.arange(len(median)) % 2 == 1
    rows = np.array([low, median, high, np.where(odd, high, median), np.where(odd, median, high)])
    known = {"inputs": rows.tolist(), "exams": _EXAMS}
    return known | {key: found.tolist() for key, found in _answers(model, known).items()}


def replays(model: RiskModel | TypeModel, known: dict[str, Any]) -> bool:
    """Format 1 has no limits and no exams."""
    return all(
        np.allclose(found, known[key], 0, _TOLERANCE)
        for key, found in _answers(model, known).items()
        if key == "answers" or "exams" in known
    )


def _answers(model: RiskModel | TypeModel, known: dict[str, Any]) -> dict[str, Array]:
    rows = np.array(known["inputs"])
    exams = [Findings(values, {}) for values in known.get("exams", ())]
    found = {"answers": model.probabilities(rows), "exam_inputs": model.design(exams, fill=True)}
    if isinstance(model, RiskModel) and model.interval_level:
        found["limits"] = model.risks_and_limits(rows)[:, 1:]
    return found
