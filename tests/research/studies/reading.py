from ovarian_desktop.exam.findings import examine
from ovarian_desktop.reports.document import Table
from ovarian_desktop.research.studies.cohort import StudyCohort
from ovarian_desktop.research.training.cases import Source, assemble


def cohort_of(rows, seed=0):
    return StudyCohort(
        "cases.csv", assemble([Source("cases.csv", [examine(r) for r in rows])]), seed
    )


def records(document, name):
    (table,) = (table for table in document.every(Table) if table.name == name)
    return [dict(zip(table.header, row, strict=True)) for row in table.rows]
