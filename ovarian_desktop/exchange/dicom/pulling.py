"""A study's images from the PACS, by C-GET, which opens no port and writes no file."""

from dataclasses import dataclass, field

from pydicom import Dataset
from pydicom.uid import UID
from pynetdicom import build_context, build_role, evt

from ovarian_desktop.exam.attachments import ImagingStudy, KeyImage
from ovarian_desktop.exchange.dicom import images
from ovarian_desktop.exchange.dicom.attributes import text_of
from ovarian_desktop.exchange.dicom.connection import SUCCESS, Connection, connected
from ovarian_desktop.exchange.dicom.identity import require_same
from ovarian_desktop.exchange.dicom.queries import FIND, as_filed, matches
from ovarian_desktop.exchange.dicom.servers import Server
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.refusal import Refusal

GET = UID("1.2.840.10008.5.1.4.1.2.2.3")
# Ultrasound stills and clips, their retired classes, and secondary captures.
CLASSES = [f"1.2.840.10008.5.1.4.1.1.{end}" for end in ("6.1", "3.1", "6", "3", "7", "7.4")]
MOST_IMAGES = 300
_WITHOUT_PICTURES = ("DOC", "SR", "PR", "KO")


@dataclass
class Pulled:
    found: list[KeyImage] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why these may not be all."""


def pull(server: Server, study: ImagingStudy, progress: Progress = silent) -> Pulled:
    pulled, seen = Pulled(), set[str]()

    def receive(event: evt.Event) -> int:
        instance = event.file_meta.MediaStorageSOPInstanceUID
        if len(seen) >= MOST_IMAGES:
            connection.cut(connection.refusal(f"sent more than {MOST_IMAGES} images"))
        elif instance not in seen:
            seen.add(instance)
            try:
                pulled.found.append(_image(event, study, server))
            except Refusal as refusal:
                pulled.problems.append(str(refusal))
        connection.count_afresh()
        return SUCCESS

    # One context for each syntax: in a shared one the server picks one, and fails on the others.
    storage = [build_context(kind, syntax) for kind in CLASSES for syntax in images.SYNTAXES]
    try:
        with connected(
            server,
            [build_context(FIND), build_context(GET), *storage],
            progress,
            most_bytes=images.MOST_BYTES,
            roles=[build_role(kind, scp_role=True) for kind in CLASSES],
            on_store=receive,
        ) as connection:
            connection.require(GET, "retrieval by C-GET")
            for series in _series(connection, study):
                start = len(pulled.found)
                pulled.problems += _get(connection, study, series)
                pulled.found[start:] = sorted(pulled.found[start:], key=lambda each: each.number)
    except Refusal as refusal:
        pulled.problems.append(str(refusal))
    if pulled.problems and not pulled.found:
        raise Refusal(pulled.problems[0])
    return pulled


def _image(event: evt.Event, study: ImagingStudy, server: Server) -> KeyImage:
    name = "An image from the PACS"
    with images.decoding(name):
        dataset = event.dataset
        dataset.file_meta = event.file_meta
    image = images.image_in(dataset, name, server.character_set)
    require_same(study, image.study or ImagingStudy(), name)
    return image


def _series_query(study: ImagingStudy, series: str) -> Dataset:
    query = Dataset()
    query.QueryRetrieveLevel = "SERIES"
    query.StudyInstanceUID, query.SeriesInstanceUID = study.uid, series
    return query


def _series(connection: Connection, study: ImagingStudy) -> list[str]:
    if as_filed(connection, study) is None:
        raise Refusal("The PACS does not have this study yet. Send it from the scanner first.")
    query = _series_query(study, "")
    query.Modality = ""
    return [
        text_of(answer, "SeriesInstanceUID")
        for answer in matches(connection, FIND, query)
        if text_of(answer, "Modality") not in _WITHOUT_PICTURES
    ]


def _get(connection: Connection, study: ImagingStudy, series: str) -> list[str]:
    """The problems. One series that fails does not stop the others."""
    connection.require(GET, "retrieval by C-GET")
    status = Dataset()
    for status, _ in connection.association.send_c_get(_series_query(study, series), GET):
        done = status.get("NumberOfCompletedSuboperations") or 0
        total = done + (status.get("NumberOfRemainingSuboperations") or 0)
        connection.step = (done / max(total, 1), f"Image {done} of {total}")
    if connection.was_cut or "Status" not in status:
        raise connection.failure(status, "the retrieval")
    return [] if status.Status == SUCCESS else [str(connection.failure(status, "some images"))]
