"""What a site is about to send, and what it should do next."""

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.reports.document import Block, Document, Notice, Paragraph, Section, Table
from ovarian_desktop.reports.joint.report import MEASURE_TITLES, PART_TITLES, figures_row
from ovarian_desktop.reports.wording import NONE
from ovarian_desktop.research.joint.files import SiteCheck, SiteSummary
from ovarian_desktop.research.joint.rounds import Rounds
from ovarian_desktop.research.joint.summarising import PreparedSummary

_IN_A_SUMMARY = (
    "The file holds the name of the site, the inputs' definitions, the counts of benign and "
    "malignant cases, each input's mean and sum of squares, and the weighted sums of products of "
    "the inputs, the outcome and, in a hybrid, ADNEX's log-odds. "
    "It holds no row, ID, date, minimum or maximum."
)
_IN_A_CHECK = (
    "The file holds these figures, the gain in AUC over ADNEX, and at most 12 sums for each model, "
    "which calibrate it. It holds no patient's risk or findings."
)


def summary_remarks(summary: SiteSummary) -> list[str]:
    remarks = []
    if summary.simulated:
        remarks.append(
            "Some cases are simulated, so the joint model will be a demonstration model."
        )
    if names := [each.meaning for each in summary.inputs if each.name in summary.withheld]:
        remarks.append(
            f"Withheld: {listed(names)}. Alone, with other inputs or beside an earlier summary, "
            "each would single out one to four patients. The joint model will do without."
        )
    return remarks


def left_out(prepared: PreparedSummary) -> list[str]:
    """For the site's own eyes: these counts are not sent."""
    return [
        f"Left out of the {noun}, {reason}: {len(cases):,}."
        for noun, part in zip(("model", "companion"), prepared.parts, strict=False)
        for reason, cases in part.left_out.items()
        if noun == "model" or reason not in prepared.parts[0].left_out
    ]


def headline(summary: SiteSummary) -> str:
    main = summary.parts[0]
    return f"{summary.site}: {main.benign:,} benign and {main.malignant:,} malignant cases."


def summary_contents(summary: SiteSummary, notes: list[str]) -> Document:
    sums, rows = summary.parts[0], []
    for each in summary.inputs:
        figures = ["withheld", NONE]
        if each.name in sums.inputs:
            one = sums.sums([each.name])
            figures = [f"{one.mean[0]:.3g}", f"{one.deviation[0]:.3g}"]
            if each.scale == "yes/no":
                figures = [f"{one.mean[0] * sums.cases:,.0f} yes", NONE]
        rows.append([each.meaning, each.unit or each.scale, *figures])
    header = ["Input", "Unit", "Mean, or count", "Standard deviation"]
    blocks: list[Block] = [
        Paragraph(f"{headline(summary)} {_IN_A_SUMMARY}"),
        Table("inputs", "The inputs", header, rows, " ".join(notes), labels=2),
    ]
    notices = list(map(Notice, summary_remarks(summary)))
    return Document("Summary", summary.site, notices, [Section("What your summary holds", blocks)])


def check_table(check: SiteCheck, simulated: bool) -> Table:
    rows = [
        [title, name, *figures_row(figures)]
        for title, part in zip(PART_TITLES, check.parts, strict=False)
        for name, figures in (("The other sites' fit", part.model), ("ADNEX", part.adnex))
        if figures
    ]
    title = f"The cases of {check.site}" + " (demonstration model, simulated patients)" * simulated
    return Table("own", title, ["Part", "Scored by", *MEASURE_TITLES.values()], rows, labels=2)


def check_contents(check: SiteCheck, simulated: bool) -> Document:
    blocks: list[Block] = [check_table(check, simulated), Paragraph(_IN_A_CHECK)]
    return Document("Check", check.site, [], [Section("What your check holds", blocks)])


def next_step(rounds: Rounds) -> str:
    others = listed(each.site for each in rounds.summaries if each != rounds.own)
    awaited = listed(rounds.awaited) or "the other sites"
    return {
        "summarise": "Step 1 of 3. Name the sites, and make your summary. You will see what it "
        "holds before anything is saved.",
        "await-summaries": f"Step 1 of 3. Send your summary to every other site. Awaited: the "
        f"summary of {awaited}.{f' Received: {others}.' if others else ''}",
        "check": f"Step 2 of 3. The summaries of {others} are here. Now score your own cases by a "
        "model of theirs.",
        "await-checks": f"Step 2 of 3. Send your check to {others}. Awaited: the check of "
        f"{awaited}.",
        "fit": "Step 3 of 3. Every file is here. Once your check has been sent, each site gets "
        "this same model. Test it on your own cases before you activate it.",
    }[rounds.stage]
