"""A report into the patient's study, as an Encapsulated PDF."""

from dataclasses import dataclass, replace
from datetime import datetime

from pydicom import Dataset, FileMetaDataset, uid
from pynetdicom import build_context

from ovarian_desktop import __version__
from ovarian_desktop.exam.attachments import ImagingStudy
from ovarian_desktop.exchange.dicom.attributes import dataset_of
from ovarian_desktop.exchange.dicom.connection import SUCCESS, connected
from ovarian_desktop.exchange.dicom.queries import FIND, as_filed
from ovarian_desktop.exchange.dicom.servers import Server
from ovarian_desktop.progress import Progress, silent

PDF = uid.EncapsulatedPDFStorage
_SYNTAXES = [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian]
_STORED = (SUCCESS, 0xB000, 0xB006, 0xB007)
"""The warnings say that it was stored, with some attributes changed."""
_SERIES_NUMBER = 900
"""After the scanner's."""


@dataclass(frozen=True)
class SignedPdf:
    pdf: bytes
    study: ImagingStudy
    series_uid: str
    instance_uid: str
    """Its own for each version: a PACS keeps the first document of a UID, and reports success."""
    version: int
    signed_at: datetime


def encapsulated(report: SignedPdf) -> Dataset:
    dataset, at = dataset_of(report.study), report.signed_at.astimezone()
    for optional in ("IssuerOfPatientID", "StudyDescription"):
        if not dataset.get(optional):
            delattr(dataset, optional)
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    dataset.SOPClassUID, dataset.SOPInstanceUID = PDF, report.instance_uid
    dataset.SeriesInstanceUID, dataset.SeriesNumber = report.series_uid, _SERIES_NUMBER
    dataset.InstanceNumber = report.version
    dataset.Modality, dataset.ConversionType, dataset.BurnedInAnnotation = "DOC", "WSD", "YES"
    dataset.Manufacturer, dataset.ManufacturerModelName = "", "Ovarian Desktop"
    dataset.SoftwareVersions = __version__
    dataset.ContentDate, dataset.ContentTime = f"{at:%Y%m%d}", f"{at:%H%M%S}"
    dataset.AcquisitionDateTime = ""
    dataset.DocumentTitle = f"Pelvic ultrasound report, version {report.version}"
    dataset.SeriesDescription = dataset.DocumentTitle
    title = Dataset()
    title.CodeValue, title.CodingSchemeDesignator, title.CodeMeaning = "25061-3", "LN", "US Report"
    dataset.ConceptNameCodeSequence = [title]
    dataset.VerificationFlag = "VERIFIED"
    dataset.MIMETypeOfEncapsulatedDocument = "application/pdf"
    dataset.EncapsulatedDocument = report.pdf + b"\0" * (len(report.pdf) % 2)
    dataset.EncapsulatedDocumentLength = len(report.pdf)
    return dataset


def send(server: Server, report: SignedPdf, progress: Progress = silent) -> None:
    """It has been stored unless this raises.

    A PACS that answers queries is first asked whose the study is. If it has the study, its own
    attributes are used: an appointment's time is not the scan's.
    """
    contexts = [build_context(PDF, list(_SYNTAXES)), build_context(FIND)]
    with connected(server, contexts, progress) as connection:
        connection.require(PDF, "storage of PDF reports")
        if connection.offers(FIND) and (filed := as_filed(connection, report.study)):
            of_scan = {n: getattr(filed, n) for n in ("date", "time", "study_id", "description")}
            report = replace(report, study=replace(report.study, **of_scan))
        connection.require(PDF, "storage of PDF reports")
        status = connection.association.send_c_store(encapsulated(report))
        if status.get("Status") not in _STORED:
            raise connection.failure(status, "the report")


def require_storage(server: Server, progress: Progress = silent) -> None:
    """Refuse unless the server agrees to take PDF reports. Nothing is sent."""
    with connected(server, [build_context(PDF, list(_SYNTAXES))], progress) as connection:
        connection.require(PDF, "storage of PDF reports")
