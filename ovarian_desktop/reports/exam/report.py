"""What an exam's report says."""

from ovarian_desktop import __version__
from ovarian_desktop.assessment.advice import may_guide_care
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.results import Results
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import Findings, NotGiven
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.models.card import ModelCard
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.reports.exam import findings_text
from ovarian_desktop.reports.exam.advice_wording import lesion_name, own_plan_text
from ovarian_desktop.reports.exam.model_wording import beyond_training, risk_wording, type_shares
from ovarian_desktop.reports.exam.page import ExamReport, Result
from ovarian_desktop.reports.exam.reason_wording import why
from ovarian_desktop.reports.exam.score_table import ScoreRow, score_rows
from ovarian_desktop.reports.exam.top_line_wording import pending_ca125, sentence, top_line_text

DRAFT = "DRAFT: not signed."
_IDENTITY = ("patient_id", "patient_name", "exam_date", "examiner")


def exam_report(
    assessment: Assessment, clinic: str, *, example: bool = False, demonstration: bool = False
) -> ExamReport:
    """Demonstration models are left out unless `demonstration` is set, and are then labelled."""
    lesions, models, top = assessment.lesions, assessment.models, top_line_text(assessment)
    first = lesions[0].findings
    names = [lesion_name(assessment, position) for position in range(len(lesions))]
    results = [
        (max((row.name for row in rows), key=len), [_score(row) for row in rows])
        for rows in zip(*(score_rows(assessment, at) for at in range(len(lesions))), strict=True)
    ]
    risks = (each.lssvm for each in lesions if isinstance(each.lssvm, Risk))
    risk_card = next((risk.model for risk in risks), models.risk).card
    cards: list[ModelCard] = []
    if demonstration or not risk_card.simulated:
        cards.append(risk_card)
        results.append((risk_card.title, [_lssvm(each, assessment) for each in lesions]))
    if demonstration or not models.types.card.simulated:
        cards.append(models.types.card)
        results.append((models.types.card.title, [_types(each) for each in lesions]))
    lead = f"{names[assessment.leading]}: " if assessment.several else ""
    basis = top.basis and sentence(lead + top.basis)
    versions = [f"Ovarian Desktop {__version__}"]
    versions += (f"{card.title}, version {card.version}" for card in cards)
    return ExamReport(
        clinic=clinic,
        warning=made_up(first, example=example),
        identity=identity(first),
        findings=[
            ("Patient", findings_text.history(first, models.own_fields)),
            *(
                (name, findings_text.lesion(each.findings))
                for name, each in zip(names, lesions, strict=True)
            ),
            ("Pelvis", findings_text.pelvis(first)),
        ],
        lesions=names,
        results=results,
        headline=": ".join(filter(None, (top.headline, top.next_step))),
        advice=list(
            filter(None, (own_plan_text(assessment), basis, *top.notes, pending_ca125(assessment)))
        ),
        versions="; ".join(versions) + f". {_published(first)}",
        status=[DRAFT],
    )


def omissions(assessment: Assessment) -> str:
    """What whoever sends the report on should know that it lacks. Empty if it lacks nothing."""
    lesions = [each.findings.values for each in assessment.lesions]
    lacks = {
        "does not say whose it is": lesions[0].keys().isdisjoint(("patient_id", "patient_name")),
        "leaves out a lesion's side": any("side" not in each for each in lesions),
        "is of an unfinished exam": not assessment.finished,
    }
    found = listed(words for words, lacking in lacks.items() if lacking)
    return f"This report {found}." if found else ""


def made_up(findings: Findings, *, example: bool) -> str:
    """The warning that heads the results of an exam that is no real patient's."""
    if example or findings.values.get("simulated"):
        return f"{'EXAMPLE' if example else 'SIMULATED'}: not a real patient"
    return ""


def identity(findings: Findings) -> list[tuple[str, str]]:
    return [(label_of(name), _identity(findings, name)) for name in _IDENTITY]


def _identity(findings: Findings, name: str) -> str:
    return (
        "not readable" if name in findings.problems else str(findings.values.get(name, "not given"))
    )


def _published(findings: Findings) -> str:
    settings = {None: "", True: ", for an oncology centre", False: ", for a general centre"}
    setting = settings[findings.values.get("oncology_centre")]
    return f"ADNEX 2014{setting}; O-RADS US v2022; Simple Rules 2008; LR2 2005; RMI I 1990."


def _score(row: ScoreRow) -> Result:
    return Result(row.value, " ".join((f"{row.reading}.", *row.details)))


def _lssvm(results: Results, assessment: Assessment) -> Result:
    if isinstance(risk := results.lssvm, NotGiven):
        return Result("", f"{why(risk)}.")
    words = risk_wording(risk, assessment)
    sentences = (
        f"Risk of malignancy, {words.interval}. {words.decision}.",
        beyond_training(risk.out_of_range),
        "" if may_guide_care(risk.model) else "Not part of the advice.",
    )
    return Result(words.malignant, " ".join(filter(None, sentences)))


def _types(results: Results) -> Result:
    if isinstance(types := results.types, NotGiven):
        return Result("", f"{why(types)}.")
    shares = ", ".join(f"{name} {figure}" for name, figure, _ in type_shares(types))
    sentences = (
        f"If malignant: {shares}.",
        beyond_training(types.out_of_range),
        "Not part of the advice.",
    )
    return Result("", " ".join(filter(None, sentences)))
