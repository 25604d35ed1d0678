"""One page of facts for each model and score."""

import tomllib
from dataclasses import dataclass

from ovarian_desktop.assessment.advice import may_guide_care
from ovarian_desktop.assessment.results import Models
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.variables import variable
from ovarian_desktop.locations import RESOURCES
from ovarian_desktop.models.card import ModelCard
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.reports.exam.score_table import written_value
from ovarian_desktop.scores.registry import Score, shown_scores

_HEADINGS = {
    "what": "What it is",
    "trained_on": "What it was trained on",
    "for_whom": "For whom",
    "performance": "How well it did",
    "not_for": "When not to use it",
}


@dataclass(frozen=True)
class Facts:
    title: str
    sections: dict[str, str]
    """Plain text by heading."""


def all_facts(models: Models) -> list[Facts]:
    """The models in use, then the published scores."""
    pages = tomllib.loads((RESOURCES / "score_facts.toml").read_text(encoding="utf-8"))
    return [
        *map(model_facts, models.risk.parts),
        model_facts(models.types),
        *(_page(title, texts) for title, texts in pages.items()),
        *(_declared(score) for score in shown_scores() if score.facts not in pages),
    ]


def _declared(score: Score) -> Facts:
    """For a score whose page is still to be written."""
    inputs = ", ".join(map(label_of, score.inputs))
    what = f"Its inputs: {inputs}. Its cut-off: {written_value(score, score.cut_off)}."
    return Facts(score.name, {_HEADINGS["what"]: what})


def model_facts(model: Model) -> Facts:
    card = model.card
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in card.counts.items())
    inputs = ", ".join(variable(each.name).label for each in model.inputs)
    texts = {
        "what": f"{_method(model)} Its inputs: {inputs}.",
        "trained_on": f"{card.source} ({counts}). Version {card.version}, made on {card.created} "
        f"by Ovarian Desktop {card.program_version}.",
        "performance": _performance(card),
        "for_whom": "Women with an adnexal mass who are like those it was trained on, "
        "in the clinic that trained it.",
        "not_for": "In pregnancy, for screening, in another clinic, or when an input is flagged "
        "as outside its training range.",
    }
    if card.simulated:
        texts["for_whom"] = "Nobody's care. It shows how the program works."
        texts["not_for"] = "For any decision about a patient: it has not been validated on any."
    elif not (isinstance(model, RiskModel) and may_guide_care(model)):
        texts["not_for"] += " It has not been shown to match ADNEX, so the top line ignores it."
    return _page(card.title, texts)


def _page(title: str, texts: dict[str, str]) -> Facts:
    return Facts(title, {heading: texts[key] for key, heading in _HEADINGS.items()})


def _method(model: Model) -> str:
    if not isinstance(model, RiskModel):
        return (
            "Bayesian LS-SVMs, one for each pair of tumour types, coupled into a probability for "
            "each. It is another model than the one behind the risk of malignancy, so the screen "
            "gives only the malignant types, as shares of that risk."
        )
    if model.fitted is None:
        return "ADNEX, with its risks recalibrated to this clinic's cases."
    kernel = "an RBF" if model.fitted.kernel == "rbf" else "a linear"
    start = ", which starts from ADNEX and learns a local correction" if model.hybrid else ""
    return f"A Bayesian least squares SVM with {kernel} kernel{start}."


def _performance(card: ModelCard) -> str:
    if (found := card.validation) is None:
        return "It has not been validated."
    slope = found.calibration_slope
    text = (
        f"{found.method}, {found.cases:,} cases: AUC for malignancy {found.auc:.2f} "
        f"(95% interval {found.auc_low:.2f} to {found.auc_high:.2f})"
        + ("." if slope is None else f", calibration slope {slope:.2f}.")
    )
    if card.simulated:
        text += " Figures on simulated patients show only that the software works."
    return text
