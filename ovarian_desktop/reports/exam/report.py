"""What an exam's report says."""

from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ovarian_desktop import __version__
from ovarian_desktop.assessment.advice import may_guide_care
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.results import Results
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.findings import Findings, NotGiven
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.models.card import ModelCard
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.reports.exam.advice_wording import lesion_name
from ovarian_desktop.reports.exam.model_wording import beyond_training, risk_wording, type_shares
from ovarian_desktop.reports.exam.page import LOGO, ExamReport, Result
from ovarian_desktop.reports.exam.passages import findings_of, heading_of, summary_of
from ovarian_desktop.reports.exam.reason_wording import why
from ovarian_desktop.reports.exam.score_table import ScoreRow, score_rows, withheld
from ovarian_desktop.scores.registry import shown_scores


def exam_report(
    assessment: Assessment, *, example: bool = False, demonstration: bool = False
) -> ExamReport:
    """Demonstration models are left out unless `demonstration` is set, and are then labelled."""
    lesions = [each.findings for each in assessment.lesions]
    scored = [at for at, each in enumerate(lesions) if each.has_lesion]
    results = [
        (max((row.name for row in rows), key=len), [_score(row) for row in rows])
        for rows in zip(*(score_rows(assessment, at) for at in scored), strict=True)
    ]
    versions = [f"Ovarian Desktop {__version__}"]
    for card, row in _models(assessment, scored):
        if demonstration or not card.simulated:
            results.append((card.title, row))
            versions.append(f"{card.title}, version {card.version}")
    changes = [own.change for own in assessment.advice]
    report = ExamReport(
        warning=made_up(lesions[0], example=example),
        heading=heading_of(lesions[0]),
        summary=summary_of(assessment),
        findings=findings_of(assessment.exam, lesions, assessment.models.own_fields, changes),
        lesions=[lesion_name(assessment, at) for at in scored],
        results=results,
        versions="; ".join(versions) + (f". {_published(lesions[0])}" if scored else "."),
    )
    return with_letterhead(report, assessment.settings)


def with_letterhead(report: ExamReport, settings: Settings) -> ExamReport:
    lines = [*filter(None, (settings.clinic_name, *settings.letterhead.splitlines()))]
    logo = {LOGO: b64decode(settings.logo)} if settings.logo else {}
    return replace(report, letterhead=lines, pictures=logo)


def omissions(assessment: Assessment) -> str:
    """What whoever sends the report on should know that it lacks. Empty if it lacks nothing."""
    lesions = [each.findings.values for each in assessment.lesions]
    identifiers = lesions[0].keys() & {"patient_id", "patient_name", "birth_date"}
    lacks = {
        "does not say whose it is": identifiers <= {"birth_date"},
        "has only one identifier": identifiers in ({"patient_id"}, {"patient_name"}),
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


def _models(
    assessment: Assessment, scored: Sequence[int]
) -> Iterator[tuple[ModelCard, list[Result]]]:
    if not scored:
        return
    lesions = [(assessment.lesions[at], withheld(assessment.advice[at])) for at in scored]
    risks = (each.lssvm for each, _ in lesions if isinstance(each.lssvm, Risk))
    yield (
        next((risk.model for risk in risks), assessment.models.risk).card,
        [Result("", f"{held}.") if held else _lssvm(each, assessment) for each, held in lesions],
    )
    yield (
        assessment.models.types.card,
        [Result("", f"{held}.") if held else _types(each) for each, held in lesions],
    )


def _published(findings: Findings) -> str:
    settings = {None: "", True: ", for an oncology centre", False: ", for a general centre"}
    setting = settings[findings.values.get("oncology_centre")]
    editions = (
        f"{score.name} {score.edition}{setting if 'oncology_centre' in score.inputs else ''}"
        for score in shown_scores()
        if score.edition
    )
    return f"{'; '.join(editions)}."


def _score(row: ScoreRow) -> Result:
    return Result(row.value, " ".join((f"{row.reading}.", *row.details)))


def _lssvm(results: Results, assessment: Assessment) -> Result:
    if isinstance(risk := results.lssvm, NotGiven):
        return Result("", f"{why(risk)}.")
    words = risk_wording(risk, assessment)
    sentences = (
        f"Risk of malignancy, {words.interval}." if words.interval else "Risk of malignancy.",
        f"{words.decision}.",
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
