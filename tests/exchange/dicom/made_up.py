"""Made-up patients as DICOM, and a server on 127.0.0.1 that behaves as a test tells it to."""

import socket
import threading
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, date, datetime
from io import BytesIO
from pathlib import Path

import numpy as np
import pydicom
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid
from pynetdicom import AE, evt

from ovarian_desktop.exam.attachments import ImagingStudy
from ovarian_desktop.exchange.dicom.attributes import dataset_of
from ovarian_desktop.exchange.dicom.pulling import GET
from ovarian_desktop.exchange.dicom.queries import FIND, WORKLIST
from ovarian_desktop.exchange.dicom.sending import PDF, SignedPdf
from ovarian_desktop.exchange.dicom.servers import Server

IN_THE_WHEEL = Path(pydicom.__file__).parent / "data" / "test_files"
TODAY = date.today()
ANNA = ImagingStudy(
    "P1", "HOSP", "Müller^Anna", "1961-03-04", "F", "2.25.1", "R1", "A1", str(TODAY), "0930",
    "Okafor^Ben^^Dr", "Pelvis", "Bloating",
)  # fmt: skip
EWA = replace(
    ANNA, patient_id="P12", dicom_name="Wałęsa^Ewa", birth_date="1990-12-01", uid="2.25.2",
    accession="A2", time="1015", pregnant=True,
)  # fmt: skip


def appointment(study, character_set="ISO_IR 192", modality="US"):
    entry, step = dataset_of(study), Dataset()
    entry.SpecificCharacterSet = character_set
    entry.RequestedProcedureID = study.study_id
    entry.RequestedProcedureDescription = study.description
    entry.ReasonForTheRequestedProcedure = study.indication
    entry.PregnancyStatus = 3 if study.pregnant else 4
    step.Modality, step.ScheduledStationAETitle = modality, "SCANNER"
    step.ScheduledProcedureStepStartDate = entry.StudyDate
    step.ScheduledProcedureStepStartTime = study.time
    step.ScheduledProcedureStepID, step.ScheduledProcedureStepDescription = "1", "Scan"
    entry.ScheduledProcedureStepSequence = [step]
    return entry


def scan(study, grey=100, shape=(60, 80), number=1):
    image = dataset_of(study)
    image.file_meta = FileMetaDataset()
    image.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    image.SOPClassUID, image.Modality = uid.UltrasoundImageStorage, "US"
    image.SeriesInstanceUID, image.InstanceNumber = study.uid + ".1", number
    image.set_pixel_data(np.full(shape, grey, np.uint8), "MONOCHROME2", 8)
    return image


def as_file(dataset):
    file = BytesIO()
    dataset.save_as(file, enforce_file_format=True)
    return file.getvalue()


def png(grey=200, size=(80, 60)):
    file = BytesIO()
    Image.new("L", size, grey).save(file, "PNG")
    return file.getvalue()


def grey_of(jpeg):
    return round(np.asarray(Image.open(BytesIO(jpeg))).mean())


def signed_pdf(study, pdf=b"%PDF-1.4 odd", version=1):
    return SignedPdf(pdf, study, f"2.25.7{version}", f"2.25.8{version}", version, datetime.now(UTC))


class Hospital:
    """A worklist and a PACS. Replace `find`, or set `status`, to make it misbehave."""

    def __init__(self, appointments=(), images=()):
        self.appointments, self.images, self.stored = list(appointments), list(images), []
        self.filed = [dataset_of(ANNA)] if images else []
        self.status = 0

    def find(self, event):
        level = event.identifier.get("QueryRetrieveLevel")
        series = Dataset()
        series.SeriesInstanceUID, series.Modality = "2.25.1.1", "US"
        for each in {None: self.appointments, "STUDY": self.filed, "SERIES": [series]}[level]:
            yield 0xFF00, each

    def get(self, event):
        yield len(self.images)
        for each in self.images:
            yield 0xFF00, each

    def store(self, event):
        self.stored.append(event.dataset)
        return self.status

    @contextmanager
    def serving(self, services=(WORKLIST, FIND, GET, PDF), tls=None, callers=(), **settings):
        entity = AE("HOSPITAL")
        entity.require_called_aet, entity.require_calling_aet = True, list(callers)
        for service in services:
            entity.add_supported_context(service)
        entity.add_supported_context(uid.UltrasoundImageStorage, scu_role=True, scp_role=True)
        accepted = []  # pynetdicom does not close those that a caller broke off.
        handlers = [
            (evt.EVT_CONN_OPEN, lambda event: accepted.append(event.assoc.dul.socket.socket)),
            (evt.EVT_C_FIND, lambda event: self.find(event)),
            (evt.EVT_C_GET, self.get),
            (evt.EVT_C_STORE, self.store),
        ]
        listening = entity.make_server(("127.0.0.1", 0), ssl_context=tls, evt_handlers=handlers)
        # It would collect garbage on its own thread, which can deadlock a window: see Collector.
        listening.service_actions = lambda: None
        entity._servers.append(listening)
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Server("HOSPITAL", "127.0.0.1", listening.server_address[1], **settings)
        finally:
            listening.shutdown()
            for each in filter(None, accepted):
                each.close()


@contextmanager
def down():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield Server("HOSPITAL", *held.getsockname())
