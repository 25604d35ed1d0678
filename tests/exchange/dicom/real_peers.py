"""Against dcmtk and Orthanc. `test_real_peers.py` runs this where there is only loopback."""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest
from pydicom import dcmread, uid

from ovarian_desktop import cli
from ovarian_desktop.exchange.dicom.attributes import dataset_of
from ovarian_desktop.exchange.dicom.images import read_image
from ovarian_desktop.exchange.dicom.pulling import pull
from ovarian_desktop.exchange.dicom.queries import WORKLIST, appointments, studies
from ovarian_desktop.exchange.dicom.sending import send
from ovarian_desktop.exchange.dicom.servers import Server, Servers
from ovarian_desktop.progress import silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.server_test import tried
from tests.exchange.dicom.made_up import (
    ANNA,
    EWA,
    IN_THE_WHEEL,
    TODAY,
    appointment,
    as_file,
    grey_of,
    scan,
    signed_pdf,
)

ORTHANC = Path(__file__).resolve().parents[3] / ".venv/orthanc/usr"
NAMES = {
    "Müller^Anna": ("ISO_IR 100", "Müller, Anna"),
    "Wałęsa^Ewa": ("ISO_IR 192", "Wałęsa, Ewa"),
    "Иванова^Ольга": ("ISO_IR 144", "Иванова, Ольга"),
    "Yamada^Hana=山田^花": (["", "ISO 2022 IR 87"], "Yamada, Hana / 山田, 花"),
}
SPELT = [shown for _, shown in NAMES.values()]
PACS = Server("ORTHANC", "127.0.0.1", 4242)
PLAIN, DECLARING = (Server("US", "127.0.0.1", port) for port in (4243, 4244))


def rest(path, content=None, method=None):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(f"http://127.0.0.1:8042/{path}", content, method=method)
    with direct.open(request, timeout=20) as answer:
        return answer.read()


def bring_up_loopback():
    """Only a new namespace has loopback alone, and down."""
    get_flags, set_flags, up, request = 0x8913, 0x8914, 1, struct.Struct("16sH22x")
    with socket.socket() as any_socket:
        for _, name in socket.if_nameindex():
            flags = request.unpack(
                fcntl.ioctl(any_socket, get_flags, request.pack(name.encode(), 0))
            )
            assert not flags[1] & up, (
                "These servers start only in a network namespace of their own."
            )
        fcntl.ioctl(any_socket, set_flags, request.pack(b"lo", up))


def wait_for(port):
    for _ in range(600):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise TimeoutError(port)


@pytest.fixture(scope="module", autouse=True)
def servers(tmp_path_factory):
    bring_up_loopback()
    folder = tmp_path_factory.mktemp("peers")
    for title in ("US", "UNLOCKED"):
        (folder / title).mkdir()
    (folder / "US/lockfile").touch()
    entries = [
        appointment(replace(ANNA, dicom_name=name, time=f"090{at}"), character_set)
        for at, (name, (character_set, _)) in enumerate(NAMES.items())
    ]
    entries += [appointment(EWA, modality="CT"), appointment(replace(EWA, date="2020-01-01"))]
    for at, entry in enumerate(entries):
        entry.SOPClassUID, entry.SOPInstanceUID = WORKLIST, f"2.25.{at}"
        entry.save_as(folder / f"US/{at}.wl", implicit_vr=True, enforce_file_format=True)
    settings = {
        "StorageDirectory": str(folder / "store"),
        "DefaultEncoding": "Utf8",
        "SyncStorageArea": False,
        "DicomModalities": {"us": ["OVARIAN", "127.0.0.1", 4299]},
        "Plugins": [str(ORTHANC / "share/orthanc/plugins/libModalityWorklists.so")],
        "Worklists": {"Enable": True, "Database": str(folder / "US")},
    }
    (folder / "orthanc.json").write_text(json.dumps(settings), encoding="utf-8")
    with ExitStack() as running:
        for command in (
            [ORTHANC / "sbin/Orthanc", folder / "orthanc.json"],
            ["wlmscpfs", "-dfp", folder, str(PLAIN.port)],
            ["wlmscpfs", "-csk", "-dfp", folder, str(DECLARING.port)],
        ):
            running.callback(running.enter_context(subprocess.Popen(command)).kill)
        for port in (8042, PLAIN.port, DECLARING.port):
            wait_for(port)
        yield


def names(found):
    return [each.patient_name for each in found.studies]


@pytest.mark.parametrize("server", [DECLARING, PACS], ids=str)
def test_the_command_lists_the_days_ultrasound_in_any_script(server, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", f"ovarian dicom worklist --server {server} --json".split())
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    listed = json.loads(capsys.readouterr().out)
    assert [each["patient_name"] for each in listed] == SPELT
    assert listed[0].items() >= ANNA.answers.items()
    assert names(appointments(server, TODAY, "SCANNER")) == SPELT
    assert not appointments(server, TODAY, "ANOTHER").studies


def test_names_without_their_character_set_are_read_or_doubted():
    found = appointments(PLAIN, TODAY)
    assert found.guessed_letters
    assert [name in SPELT for name in names(found)] == [True, True, False, True]
    assert names(appointments(replace(PLAIN, character_set="ISO_IR 144"), TODAY))[2] == SPELT[2]


def test_each_wrong_setting_is_explained():
    for server, cause in (
        (replace(PLAIN, title="WRONG"), "does not answer to the title WRONG"),
        (replace(PLAIN, title="UNLOCKED"), "status A700"),
        (replace(PACS, own_title="STRANGER"), "may not know this workstation's title"),
        (replace(PACS, port=4299), "cannot be reached"),
    ):
        ((works, sentence),) = tried(Servers(server), silent)
        assert not works and cause in sentence
    assert [works for works, _ in tried(Servers(PACS, PACS, "", True), silent)] == [True] * 3


@pytest.mark.filterwarnings("ignore:::pydicom")
def test_real_scanners_files_are_pulled_in_their_own_syntaxes():
    hers = replace(ANNA, patient_id="P3", uid="2.25.3", date="2020-02-02")
    names = ("examples_ybr_color", "examples_jpeg2k", "examples_palette", "ExplVR_BigEnd")
    for number, name in enumerate(names):
        image = dcmread(IN_THE_WHEEL / f"{name}.dcm")
        image.update(dataset_of(hers))
        image.SeriesInstanceUID, image.InstanceNumber = "2.25.3.1", number
        stored = json.loads(rest("instances", as_file(image)))
    pulled = pull(PACS, hers)
    rest(f"patients/{stored['ParentPatient']}", method="DELETE")
    expected = [read_image(IN_THE_WHEEL / f"{name}.dcm").jpeg for name in names]
    assert not pulled.problems and [each.jpeg for each in pulled.found] == expected


def test_images_come_from_her_study_and_each_report_joins_it(tmp_path):
    scanned = replace(ANNA, time="094711", indication="")
    with pytest.raises(Refusal, match="does not have this study yet"):
        pull(PACS, ANNA)
    packed = scan(scanned, 20, number=2)
    packed.compress(uid.RLELossless)
    for image in (packed, scan(scanned, 10), scan(EWA, 99)):
        rest("instances", as_file(image))
    assert studies(PACS, TODAY).studies[0] == scanned
    reports = [signed_pdf(ANNA, b"%PDF-1.4 first."), signed_pdf(ANNA, b"%PDF-1.4 second.", 2)]
    for report in (*reports, reports[0]):
        send(PACS, report)
    with pytest.raises(Refusal, match="another patient"):
        send(PACS, signed_pdf(replace(EWA, uid=ANNA.uid), version=3))
    pulled = pull(PACS, ANNA)
    assert ([grey_of(each.jpeg) for each in pulled.found], pulled.problems) == ([10, 20], [])
    counts = json.loads(rest("statistics"))
    assert [counts[f"Count{each}"] for each in ("Patients", "Studies", "Instances")] == [2, 2, 5]
    for report in reports:
        (found,) = json.loads(rest("tools/lookup", report.instance_uid.encode()))
        content = rest(f"instances/{found['ID']}/file")
        stored = dcmread(BytesIO(content))
        assert stored.EncapsulatedDocument[: stored.EncapsulatedDocumentLength] == report.pdf
        assert (stored.PatientName, stored.StudyTime) == (ANNA.dicom_name, scanned.time)
        (tmp_path / "report.dcm").write_bytes(content)
        checked = subprocess.run(["dciodvfy", tmp_path / "report.dcm"], capture_output=True)
        assert (checked.returncode, checked.stderr.split()) == (0, [b"EncapsulatedPDF"])
