"""A day's ultrasound appointments from the worklist, and its studies from the PACS."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from pydicom import Dataset
from pydicom.uid import UID
from pynetdicom import build_context

from ovarian_desktop.exam.attachments import ImagingStudy
from ovarian_desktop.exchange.dicom.attributes import (
    dataset_of,
    iso_date,
    settle_character_set,
    study_in,
    text_of,
)
from ovarian_desktop.exchange.dicom.connection import PENDING, SUCCESS, Connection, connected
from ovarian_desktop.exchange.dicom.identity import require_same
from ovarian_desktop.exchange.dicom.servers import Server, require_title
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.refusal import Refusal

WORKLIST = UID("1.2.840.10008.5.1.4.31")
FIND = UID("1.2.840.10008.5.1.4.1.2.2.1")
MOST_ROWS = 5000
_PREGNANT = 3
_OF_A_STUDY_ONLY = ("StudyID", "StudyDate", "StudyTime", "StudyDescription")


@dataclass
class StudyList:
    studies: list[ImagingStudy] = field(default_factory=list)
    broke_off: str = ""
    """Why the list is not whole."""
    guessed_letters: bool = False
    """Some names came without their character set, and were read as Western European."""


def appointments(
    server: Server, day: date, station: str = "", progress: Progress = silent
) -> StudyList:
    if station:
        require_title(station)
    query, step = dataset_of(ImagingStudy()), Dataset()
    for keyword in _OF_A_STUDY_ONLY:
        delattr(query, keyword)
    query.RequestedProcedureID = query.RequestedProcedureDescription = ""
    query.ReasonForTheRequestedProcedure = query.RequestingPhysician = ""
    query.PregnancyStatus = None
    step.Modality, step.ScheduledStationAETitle = "US", station
    step.ScheduledProcedureStepStartDate = f"{day:%Y%m%d}"
    step.ScheduledProcedureStepStartTime = step.ScheduledProcedureStepDescription = ""
    query.ScheduledProcedureStepSequence = [step]
    return _listed(server, WORKLIST, query, _appointment, progress)


def studies(server: Server, day: date, progress: Progress = silent) -> StudyList:
    """Many worklists drop an appointment once its scan has started."""
    query = _study_query(ImagingStudy(date=day.isoformat()))
    query.ModalitiesInStudy = "US"
    return _listed(server, FIND, query, study_in, progress)


def as_filed(connection: Connection, study: ImagingStudy) -> ImagingStudy | None:
    """The study as the PACS has it, if it does. Refuses if that is under another patient."""
    filed = None
    for answer in list(matches(connection, FIND, _study_query(ImagingStudy(uid=study.uid)))):
        settle_character_set(answer, connection.server.character_set)
        filed = study_in(answer)
        require_same(study, filed, "The study in the PACS")
    return filed


def matches(connection: Connection, model: UID, query: Dataset) -> Iterator[Dataset]:
    """Only a final status of success says that these are all."""
    connection.require(model, "a worklist" if model == WORKLIST else "study queries")
    status = Dataset()
    for count, (status, answer) in enumerate(connection.association.send_c_find(query, model)):
        if status.get("Status") in PENDING:
            if answer is None:
                connection.cut(connection.refusal("sent an answer that cannot be read"))
            elif count < MOST_ROWS:
                yield answer
            else:
                connection.cut(connection.refusal(f"sent more than {MOST_ROWS:,} rows"))
        elif count and "Status" not in status:  # Having answered, it does know this workstation.
            connection.cut(connection.refusal("broke off during the query"))
    if status.get("Status") != SUCCESS or connection.was_cut:
        raise connection.failure(status, "the query")


def _study_query(study: ImagingStudy) -> Dataset:
    query = dataset_of(study)
    query.QueryRetrieveLevel = "STUDY"
    return query


def _listed(
    server: Server,
    model: UID,
    query: Dataset,
    read: Callable[[Dataset], ImagingStudy],
    progress: Progress,
) -> StudyList:
    found = StudyList()
    try:
        with connected(server, [build_context(model)], progress) as connection:
            for answer in matches(connection, model, query):
                try:
                    found.guessed_letters |= settle_character_set(answer, server.character_set)
                    found.studies.append(read(answer))
                except Exception:  # pydicom decodes late, and fails in many ways.
                    connection.cut(connection.refusal("sent an answer that cannot be read"))
    except Refusal as refusal:
        if not found.studies:
            raise
        found.broke_off = str(refusal)
    found.studies.sort(key=lambda study: (study.time, study.patient_name))
    return found


def _appointment(answer: Dataset) -> ImagingStudy:
    step = (answer.get("ScheduledProcedureStepSequence") or [Dataset()])[0]
    study = study_in(answer)
    return replace(
        study,
        study_id=text_of(answer, "RequestedProcedureID"),
        date=iso_date(text_of(step, "ScheduledProcedureStepStartDate")),
        time=text_of(step, "ScheduledProcedureStepStartTime"),
        dicom_referrer=study.dicom_referrer or text_of(answer, "RequestingPhysician"),
        description=text_of(answer, "RequestedProcedureDescription")
        or text_of(step, "ScheduledProcedureStepDescription"),
        indication=text_of(answer, "ReasonForTheRequestedProcedure"),
        pregnant=answer.get("PregnancyStatus") == _PREGNANT,
    )
