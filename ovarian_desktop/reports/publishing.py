"""A document on disk: one HTML file, or a folder with its tables and figures too."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.charts import Format
from ovarian_desktop.reports.document import Document, Figure, Table
from ovarian_desktop.reports.html import to_html
from ovarian_desktop.saving import atomic_write, make_folder

_FORMATS: tuple[Format, ...] = ("svg", "pdf", "png")
_TABLE_FORMATS = ("csv", "xlsx")
_COUNT = re.compile(r"0|[1-9]\d{0,2}(,\d{3})*")


class CaseTable(NamedTuple):
    """Each case's predictions, which stand in the folder but not in the report."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def own_files(folder: Path) -> list[Path]:
    """What a run replaces outside tables/ and figures/: the report, then the predictions."""
    return [folder / "report.html", *(folder / f"predictions.{kind}" for kind in _TABLE_FORMATS)]


def write_report(document: Document, path: Path) -> None:
    """Write the document as one self-contained HTML file."""
    from ovarian_desktop.reports.drawing import render  # matplotlib is slow to load.

    drawings = {
        figure.name: render(figure.chart, "svg", stamp=document.stamp)
        for figure in document.every(Figure)
    }
    _write(path, to_html(document, drawings).encode())


def prepare_folder(folder: Path) -> None:
    """Make the folder's parts. Long work calls this first, so that a wrong path costs no time."""
    for part in ("tables", "figures"):
        make_folder(folder / part)


def write_folder(
    document: Document,
    folder: Path,
    progress: Progress = silent,
    predictions: CaseTable | None = None,
) -> Path:
    """Write report.html, tables/* as CSV and xlsx, and figures/* as SVG, PDF and PNG."""
    from ovarian_desktop.reports.drawing import render_each

    figures = document.every(Figure)
    drawn = {}
    # Nothing is written until all is drawn, so that cancelling leaves an earlier run whole.
    for done, figure in enumerate(figures):
        progress(done / len(figures), "Drawing the figures")
        drawn[figure.name] = render_each(figure.chart, _FORMATS, stamp=document.stamp)
    page = to_html(document, {name: files["svg"] for name, files in drawn.items()})

    prepare_folder(folder)
    report, *of_cases = own_files(folder)
    _remove_earlier_results(report)
    for name, files in drawn.items():
        for kind, content in files.items():
            _write(folder / "figures" / f"{name}.{kind}", content)
    heading, stamp = (["Data"], [document.stamp]) if document.stamp else ([], [])
    for table in document.every(Table):
        header, path = [*table.header, *heading], folder / "tables" / table.name
        rows = [[*row, *stamp] for row in table.rows]
        write_table(path.with_suffix(".csv"), header, rows, for_excel=True)
        write_table(path.with_suffix(".xlsx"), header, (_with_counts(row, table) for row in rows))
    if predictions:
        for path in of_cases:
            write_table(
                path, [*predictions.header, *heading], ([*r, *stamp] for r in predictions.rows)
            )
    _write(report, page.encode())
    return report


def _with_counts(row: Sequence[str], table: Table) -> list[object]:
    """Counts as numbers. Other figures stay text, which keeps their decimals as reported."""
    return [
        int(cell.replace(",", "")) if at >= table.labels and _COUNT.fullmatch(cell) else cell
        for at, cell in enumerate(row)
    ]


def _remove_earlier_results(report: Path) -> None:
    """Left in place, they would pass for this run's. Only files that their report names go."""
    if not report.is_file():
        return
    try:
        page = report.read_text(encoding="utf-8", errors="replace")
        for kind, name in re.findall(r'<figure class="(table|chart)" data-name="([\w-]+)">', page):
            part, suffixes = (
                ("tables", _TABLE_FORMATS) if kind == "table" else ("figures", _FORMATS)
            )
            for suffix in suffixes:
                (report.parent / part / f"{name}.{suffix}").unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"{error.filename} could not be replaced: {error.strerror}.") from error


def _write(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)
