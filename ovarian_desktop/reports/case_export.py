"""The clinic's cases as a table: one row for each lesion, by default under study codes."""

from collections.abc import Collection, Iterator
from itertools import chain, repeat
from pathlib import Path

from ovarian_desktop.exam.exam import LESION_ID, parse_texts
from ovarian_desktop.exam.fields import FIELDS, PERSONAL
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.parsing import AsTyped, plain
from ovarian_desktop.exam.symbols import CODED_SYMBOLS
from ovarian_desktop.exchange.tables.measures import NINES
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import HISTOLOGIES, RESOLVED, STABLE, Event, Histology, Outgoing
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.columns import column_names
from ovarian_desktop.saving import outside_the_record

_FIRST_COLUMNS = """patient_id patient_name exam_date examiner age postmenopausal pregnant
    history_ovarian_cancer ca125 side finding lesion_type lesion_mm solid_mm locules papillations
    wall thick_septa content shadows typical_lesion colour_score papillary_flow pi ri psv tamx
    bilateral ascites metastases impression oncology_centre outcome simulated
    diagnosis case_number case_version saved_at saved_by models"""
"""Outside programs rely on this order. The results follow, and then every other field."""
_OF_THE_LESION = ("lesion_number", "follow_up", "operation_date", "figo_stage")
_MAY_NAME_HER = {*PERSONAL, "diagnosis", "saved_by"} - {"patient_id", "own_plan_reason"}


def standard_columns() -> list[str]:
    first = _FIRST_COLUMNS.split()
    return list(dict.fromkeys((*first, *column_names(), *FIELDS, *_OF_THE_LESION)))


def own_columns(clinic: Clinic) -> list[str]:
    """Those that came with an import, or that a local model asks for, such as HE4."""
    known = {*standard_columns(), *CODED_SYMBOLS}
    return [name for name in clinic.transfer.own_columns() if name not in known]


def chosen_columns(wanted: Collection[str], own: Collection[str], place: str) -> list[str]:
    """The own columns that are meant, whatever their case and spaces."""
    for name in wanted:
        if plain(name) not in map(plain, own):
            others = f" It has {listed(own, most=20)}." if own else ""
            raise Refusal(f"{place} has no own column “{name}”.{others}")
    meant = set(map(plain, wanted))
    return [name for name in own if plain(name) in meant]


def export_cases(
    clinic: Clinic,
    path: Path,
    *,
    names: bool = False,
    keep: Collection[str] = (),
    for_excel: bool = False,
    progress: Progress = silent,
) -> int:
    """Write each lesion's latest findings, outcome and results. Gives the number of rows.

    Without `names`, nothing that was typed freely is written, and of the clinic's own columns
    only those in `keep`.
    """
    own = own_columns(clinic)
    kept = chosen_columns(keep, own, "The record")
    header = [name for name in standard_columns() if names or name not in _MAY_NAME_HER]
    header += [name for name in clinic.transfer.own_columns() if name in CODED_SYMBOLS]
    header += own if names else kept
    total, written = clinic.cases.count(), 0

    def rows() -> Iterator[list[object]]:
        nonlocal written
        done = 0
        for batch in clinic.transfer.everything():
            progress(done / max(total, done + 1), "Writing the cases")
            done += len(batch)
            findings = [case.version.exam.findings() for case in batch]
            lesions = list(chain.from_iterable(map(_rows, batch, findings, repeat(names))))
            written += len(lesions)
            yield from ([*map(row.get, header)] for row in lesions)

    # Audited first: an export that fails does less harm on the trail than one that is not on it.
    how = "with names" if names else ", with ".join(("under study codes", *kept))
    detail = f"{how}, to {outside_the_record(path).absolute()}"
    clinic.audit.add("cases exported", detail, Event.COPY, only_to="export cases")
    write_table(path, header, rows(), for_excel=for_excel)
    return written


def _rows(case: Outgoing, findings: list[Findings], names: bool) -> Iterator[dict[str, object]]:
    version = case.version
    for position, lesion in enumerate(findings):
        entry = case.outcomes.get(position, Histology(""))
        operated = entry.outcome in HISTOLOGIES
        # What could not be read, a bound such as >5000, and own columns go as typed.
        typed = {**version.exam.patient, **version.exam.lesions[position]}
        row = version.issued.lesions[position] | typed
        row |= {k: v for k, v in lesion.values.items() if not isinstance(v, AsTyped)}
        if row.get("ca125") in NINES:  # without its unit it would be taken for a code
            row["ca125"] = f"{row['ca125']:g} {FIELDS['ca125'].unit}"
        row |= {
            "outcome": entry.outcome if operated else None,
            "diagnosis": entry.diagnosis,
            "case_number": version.of.case,
            "case_version": version.of.number,
            "saved_at": version.saved_at,
            "saved_by": version.saved_by,
            "models": "; ".join(version.issued.models),
            "lesion_number": typed.get(LESION_ID),
            "follow_up": entry.outcome if entry.outcome in (RESOLVED, STABLE) else None,
            "operation_date": entry.date if operated else None,
            "figo_stage": entry.stage,
        }
        if not names:
            row["patient_id"] = case.study_code if "patient_id" in lesion.values else None
            # A plan of one's own is in error without a reason, so the cell cannot be empty.
            row["own_plan_reason"] = row.get("own_plan_reason") and "withheld"
            if lesion.problems:  # an unreadable answer may be anything, and its problem quotes it
                row |= dict.fromkeys(parse_texts(typed)[1], "unreadable")
                row["problems"] = f"in error: {', '.join(lesion.problems)}"
        yield row
