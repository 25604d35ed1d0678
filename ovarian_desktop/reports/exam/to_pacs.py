"""Sending a signed report into the patient's study."""

from collections.abc import Callable

from ovarian_desktop.exam.attachments import ImagingStudy
from ovarian_desktop.exchange.dicom.identity import OtherPatient, linked_study
from ovarian_desktop.exchange.dicom.servers import Server
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Version
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.key_images import illustrated
from ovarian_desktop.reports.exam.page import ExamReport
from ovarian_desktop.reports.exam.saved_report import saved_report


def destination(clinic: Clinic, version: Version) -> tuple[Server, ImagingStudy]:
    """Refuses a report that may not be sent."""
    servers = clinic.pacs.servers()
    if not (servers.pacs and servers.send_reports):
        raise Refusal("No PACS takes reports yet. An administrator enters it in the Clinic menu.")
    if version.exam.findings()[0].values.get("simulated"):
        raise Refusal("A simulated patient's report is never sent.")
    if not version.signature:
        raise Refusal("Sign the report before you send it.")
    if version.withdrawn or clinic.cases.version(version.of.case).of != version.of:
        raise Refusal("A report that is withdrawn or superseded is not sent.")
    return servers.pacs, linked_study(version.exam)


def send_report(
    clinic: Clinic,
    version: Version,
    as_pdf: Callable[[ExamReport], bytes],
    progress: Progress = silent,
) -> None:
    from ovarian_desktop.exchange.dicom.sending import SignedPdf, send

    server, study = destination(clinic, version)
    assert version.signature
    of, at = version.of, version.signature.at
    report = saved_report(clinic.cases.versions(of.case), of.number)
    pdf = as_pdf(illustrated(report, version.exam, clinic))
    uids = clinic.pacs.begin(of, str(server))
    try:
        send(
            server,
            SignedPdf(pdf, study, uids.series_uid, uids.instance_uid, of.number, at),
            progress,
        )
    except OtherPatient:
        clinic.pacs.finish(of, "The PACS has this study under other identifiers.")
        raise
    except Refusal as refusal:
        clinic.pacs.finish(of, str(refusal))
        raise
    clinic.pacs.finish(of)
