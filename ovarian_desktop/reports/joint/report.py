"""The report of a joint model."""

from collections.abc import Iterator

from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import variable
from ovarian_desktop.reports.document import (
    Block,
    Document,
    Figure,
    Notice,
    Paragraph,
    Section,
    Table,
)
from ovarian_desktop.reports.joint.forest import CentreForest, ForestPanels
from ovarian_desktop.reports.submission.equation import equations
from ovarian_desktop.reports.training.checks import RESULTS, TITLES, fitness_of
from ovarian_desktop.reports.wording import NONE, decimal, decimal_interval
from ovarian_desktop.research.joint.files import CentreFigures
from ovarian_desktop.research.joint.fitting import CentreMeasure, JointFit, JointPart, Scorer
from ovarian_desktop.research.training.checks import (
    FEWEST_TO_TRAIN,
    LOWEST_AUC_LIMIT,
    SLOPES,
    Criterion,
)
from ovarian_desktop.scores.bands import REFERRAL_RISK

PART_TITLES = ("The model", "Its companion without CA 125")
MEASURE_TITLES: dict[CentreMeasure, str] = {
    "auc": "AUC",
    "net_benefit": f"Net benefit at {REFERRAL_RISK:.0%}",
    "slope": "Calibration slope",
    "intercept": "Calibration intercept",
}
_DIGITS = {"auc": 3, "net_benefit": 3, "slope": 2, "intercept": 2}
_IDEALS = {"slope": 1, "intercept": 0}
_SCORERS: dict[Scorer, str] = {"model": "Joint model", "adnex": "ADNEX"}
_OVERALL = "All centres"
_METHOD = (
    "Each site sent sums over its cases. Their total gives the linear LS-SVM that the pooled rows "
    "would give, with γ by the evidence. Gaps in an input took the site's own median. Each site "
    "then scored its cases by a model of the other sites alone, which gave the figures above, and "
    "the sums for one Newton step of the logistic link. So the figures are of models with one site "
    "fewer, before that step. The summaries over centres are random-effects means (REML; AUCs as "
    "logits) with 95% Wald intervals. With few centres, τ is uncertain and those intervals may be "
    "too narrow."
)
_OF_A_PLAIN_MODEL = (
    " Without ADNEX the first link is a rough one, and the intercepts and net benefits rest on it. "
    "Each calibration slope is rescaled to the link that the other sites' sums give."
)


def figures_row(figures: CentreFigures) -> list[str]:
    return [decimal_interval(getattr(figures, each), _DIGITS[each]) for each in MEASURE_TITLES]


def overview(fit: JointFit) -> list[str]:
    main, card = fit.parts[0], fit.model.card
    against = main.overall("auc", "adnex")
    return [
        f"{card.title}, from {card.source}.",
        f"With each centre scored by a model of the others, the AUC is "
        f"{decimal_interval(main.overall('auc'))}"
        + (f", against {decimal_interval(against)} for ADNEX." if against else "."),
        fitness_of(main.failed, "Across the centres it"),
        *cautions(fit),
    ]


def cautions(fit: JointFit) -> Iterator[str]:
    if simulated := [each.site for each in fit.consortium.summaries if each.simulated]:
        yield f"This is a demonstration model: there are simulated patients at {listed(simulated)}."
    if withheld := fit.consortium.withheld:
        lacking = (f"{variable(name).label} ({listed(sites)})" for name, sites in withheld.items())
        yield (
            "The model lacks these inputs, which a site withheld because they would single out a "
            f"few of its patients: {'; '.join(lacking)}."
        )
    if fit.parts[1:] and not fit.carries_companion:
        yield "The companion without CA 125 fails its checks, and is left out of the model file."


def joint_report(fit: JointFit) -> Document:
    card, words = fit.model.card, list(cautions(fit))
    sites = [
        [each.site, *(f"{n:,}" for part in each.parts for n in (part.benign, part.malignant))]
        for each in fit.consortium.summaries
    ]
    header = ["Centre", "Benign", "Malignant", "Benign, companion", "Malignant, companion"]
    opening: list[Block] = [
        Paragraph(" ".join(line for line in overview(fit) if line not in words)),
        Table("centres", "The cases", header[: len(sites[0])], sites),
    ]
    sections = [Section("Summary", opening)]
    for at, part in enumerate(fit.parts):
        sections.append(Section(PART_TITLES[at], list(_part(part, at))))
    sections.append(
        Section(
            "Method",
            [
                Paragraph(_METHOD + _OF_A_PLAIN_MODEL * (not fit.model.hybrid)),
                *equations([fit.model]),
            ],
        )
    )
    stamp = "Simulated patients" if card.simulated else ""
    return Document(card.title, card.source, list(map(Notice, words)), sections, stamp)


def _part(part: JointPart, at: int) -> Iterator[Block]:
    scorers = {id: name for id, name in _SCORERS.items() if any(part.by_site("auc", id))}
    lines = [*part.sites, _OVERALL]

    def column(measure: CentreMeasure, scorer: Scorer) -> list[Estimate | None]:
        return [*part.by_site(measure, scorer), part.overall(measure, scorer)]

    charts = {
        title: CentreForest(
            lines, {name: column(measure, id) for id, name in scorers.items()}, _IDEALS.get(measure)
        )
        for measure, title in MEASURE_TITLES.items()
    }
    note = "With 95% intervals. Diamonds are the random-effects summaries."
    note += " ADNEX is here its version without CA 125." * at
    panels = ForestPanels(charts, lines=len(lines))
    yield Figure(f"forest-{at + 1}", "Each centre, scored by a model of the others", panels, note)

    rows = []
    for id, name in scorers.items():
        cells = [[decimal_interval(e, _DIGITS[m]) for e in column(m, id)] for m in MEASURE_TITLES]
        rows += [[name, *row] for row in zip(lines, *cells, strict=True)]
        overall = (part.overall(measure, id) for measure in MEASURE_TITLES)
        spread = (f"{decimal(e.tau)}; {e.i_squared:.0%}" if e else NONE for e in overall)
        rows.append([name, "Between centres: τ; I²", *spread])
    header = ["Scored by", "Centre", *MEASURE_TITLES.values()]
    yield Table(f"centres-{at + 1}", "By centre", header, rows, "τ of the AUC is in logits.", 2)
    findings = _findings(part)
    rows = [[TITLES[id], RESULTS[passed], findings[id]] for id, passed in part.results.items()]
    note = "Each site makes the other checks on its own cases, before it activates the model."
    header = ["Check", "Result", "Finding"]
    yield Table(f"checks-{at + 1}", "Activation checks across centres", header, rows, note, 3)


def _findings(part: JointPart) -> dict[Criterion, str]:
    counts = ", ".join(f"{count:,} {name}" for name, count in part.model.card.counts.items())
    return {
        "real-patients": f"{'Some' if part.model.card.simulated else 'No'} cases are simulated.",
        "sample-size": f"{counts}; at least {FEWEST_TO_TRAIN} of each are needed.",
        "discrimination": f"AUC {decimal_interval(part.overall('auc'))}; its lower limit must "
        f"reach {LOWEST_AUC_LIMIT:.2f}.",
        "calibration": f"Slope {decimal_interval(part.overall('slope'), 2)}; its interval must "
        f"reach into {SLOPES[0]}–{SLOPES[1]}.",
        "adnex": f"Gain in AUC {decimal_interval(part.auc_gain)}; its interval must reach 0.",
    }
