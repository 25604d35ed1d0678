"""Servers that are down, stall, refuse, send too much or answer for another patient."""

import logging
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
from dataclasses import replace

import pytest

from ovarian_desktop.exchange.dicom import images, pulling, queries
from ovarian_desktop.exchange.dicom.attributes import dataset_of
from ovarian_desktop.exchange.dicom.pulling import pull
from ovarian_desktop.exchange.dicom.queries import FIND, appointments
from ovarian_desktop.exchange.dicom.sending import PDF, send
from ovarian_desktop.exchange.dicom.servers import Server, Servers, Tls
from ovarian_desktop.progress import Cancelled, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.server_test import tried
from tests.exchange.dicom.made_up import (
    ANNA,
    EWA,
    TODAY,
    Hospital,
    appointment,
    down,
    grey_of,
    scan,
    signed_pdf,
)


def test_appointments_come_whole_in_order_of_time_and_leave_no_trace(caplog, tmp_path, monkeypatch):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Hospital([appointment(EWA), appointment(ANNA)], [scan(ANNA)]).serving() as server:
        assert appointments(server, TODAY) == queries.StudyList([ANNA, EWA])
        pull(server, ANNA)
        send(server, signed_pdf(ANNA))
    assert "P1" not in caplog.text and "Anna" not in caplog.text
    assert not list(tmp_path.iterdir())


def test_a_server_that_is_down_or_refuses_says_why():
    with down() as server, pytest.raises(Refusal, match="cannot be reached"):
        appointments(server, TODAY)
    with Hospital().serving([FIND], callers=["OVARIAN"]) as server:
        for wrong, cause in (
            (replace(server, title="OTHER"), "does not answer to the title OTHER"),
            (replace(server, own_title="NEW"), "does not know this workstation's title, NEW"),
            (server, "does not offer a worklist"),
        ):
            with pytest.raises(Refusal, match=cause):
                appointments(wrong, TODAY)


@pytest.mark.parametrize(
    ("end", "cause"),
    [("stall", "silent"), ("abort", "broke off during the query."), (0xA700, "A700")],
)
def test_a_list_that_broke_off_is_not_whole(end, cause):
    hospital, over = Hospital(), threading.Event()

    def find(event):
        yield 0xFF01, appointment(ANNA)
        if end == "stall":
            over.wait(10)
        elif end == "abort":
            over.wait(0.2)
            event.assoc.abort()
        else:
            yield end, None

    hospital.find = find
    with hospital.serving(timeout=0.7) as server:
        found = appointments(server, TODAY)
        over.set()
    assert found.studies == [ANNA] and cause in found.broke_off


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b"", "silent"),
        (b"\2\0\0\0\1\0half", "silent"),
        (b"\2\0\xff\xff\xff\xff", "more than 20 MB"),
    ],
)
def test_a_wait_ends_even_within_a_message(sent, cause):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def answer():
            with listener.accept()[0] as caller:
                caller.recv(9999)
                caller.sendall(sent)
                caller.recv(9999)

        threading.Thread(target=answer, daemon=True).start()
        with pytest.raises(Refusal, match=cause):
            appointments(Server("ANY", *listener.getsockname(), timeout=0.3), TODAY)


def test_a_wait_can_be_cancelled():
    def cancel(*_):
        raise Cancelled

    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(Cancelled):
        appointments(Server("ANY", *listener.getsockname()), TODAY, progress=cancel)


def test_too_many_rows_or_images_and_too_large_an_image_are_cut_off(monkeypatch):
    monkeypatch.setattr(queries, "MOST_ROWS", 2)
    monkeypatch.setattr(pulling, "MOST_IMAGES", 2)
    monkeypatch.setattr(images, "MOST_BYTES", 100_000)
    hospital = Hospital([appointment(ANNA)] * 3, [scan(ANNA, shape=(250, 300)) for _ in range(3)])
    with hospital.serving() as server:
        assert "more than 2 rows" in appointments(server, TODAY).broke_off
        pulled = pull(server, ANNA)
        assert len(pulled.found) == 2 and "more than 2 images" in pulled.problems[0]
        hospital.images = [scan(ANNA, shape=(400, 400))]
        with pytest.raises(Refusal, match=r"more than 0\.1 MB"):
            pull(server, ANNA)


def test_only_her_own_images_are_pulled_each_once_and_in_order():
    first = scan(ANNA, 10)
    hospital = Hospital(images=[scan(ANNA, 20, number=2), scan(EWA, 99), first, first])
    with hospital.serving() as server:
        pulled = pull(server, ANNA)
    assert [grey_of(each.jpeg) for each in pulled.found] == [10, 20]
    assert len(pulled.problems) == 1 and "another patient" in pulled.problems[0]


@pytest.mark.parametrize(
    "other",
    [
        {"patient_id": "P12"},
        {"patient_id": ""},
        {"issuer": "B"},
        {"birth_date": ""},
        {"uid": "2.25.9"},
    ],
)
def test_a_pacs_that_answers_for_another_patient_gives_and_gets_nothing(other):
    hospital = Hospital(images=[scan(ANNA)])
    hospital.filed = [dataset_of(replace(ANNA, **other))]
    with hospital.serving() as server:
        with pytest.raises(Refusal, match="The study in the PACS"):
            pull(server, ANNA)
        with pytest.raises(Refusal, match="The study in the PACS"):
            send(server, signed_pdf(ANNA))
    assert not hospital.stored


def test_a_store_that_is_refused_is_no_send():
    hospital = Hospital()
    with hospital.serving([PDF]) as server:
        hospital.status = 0xB000
        send(server, signed_pdf(ANNA))
        hospital.status = 0xA700
        with pytest.raises(Refusal, match="refused the report, with status A700"):
            send(server, signed_pdf(ANNA))


def test_the_set_up_test_tries_each_service_and_sends_nothing():
    hospital = Hospital([appointment(ANNA)])
    with hospital.serving([queries.WORKLIST, PDF]) as server:
        results = tried(Servers(server, server, send_reports=True), silent)
    assert [works for works, _ in results] == [True, False, True] and not hospital.stored
    assert results[0][1] == "Worklist: it answers. Ultrasound appointments today: 1. TLS is off."


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make certificates")
def test_tls_checks_the_server_and_shows_our_certificate(tmp_path):
    def certificate(name, address):
        key, public = tmp_path / "key", tmp_path / f"{name}.pem"
        options = f"req -x509 -newkey ed25519 -nodes -subj /CN={name} -addext subjectAltName=IP:"
        command = ["openssl", *(options + address).split(), "-keyout", key, "-out", public]
        subprocess.run([*command, "-config", os.devnull], check=True, capture_output=True)
        public.write_bytes(public.read_bytes() + key.read_bytes())
        return str(public)

    theirs, ours = certificate("pacs", "127.0.0.1"), certificate("us", "127.0.0.2")

    def context(own):
        made = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=ours)
        made.verify_mode = ssl.CERT_REQUIRED
        made.load_cert_chain(own)
        return made

    hospital = Hospital([appointment(ANNA)])
    with hospital.serving(tls=context(theirs)) as server:
        assert appointments(replace(server, tls=Tls(theirs, ours)), TODAY).studies == [ANNA]
        for tls, cause in (
            (None, "may need TLS"),
            (Tls(theirs), "may need this workstation's certificate"),
            (Tls(ours, ours), "not trusted"),
            (Tls(str(tmp_path / "absent")), "cannot be read"),
        ):
            with pytest.raises(Refusal, match=cause):
                appointments(replace(server, tls=tls), TODAY)
    with hospital.serving(tls=context(ours)) as server, pytest.raises(Refusal, match="mismatch"):
        appointments(replace(server, tls=Tls(ours, ours)), TODAY)


@pytest.mark.parametrize(
    "address",
    ["host:104", "A@host", "A@host:0", "A@host:70000", "@host:1", "A" * 17 + "@h:1", "Ä@h:1"],
)
def test_a_malformed_address_is_refused(address):
    with pytest.raises(Refusal):
        Server.at(address)


@pytest.mark.parametrize("address", ["MY PACS@pacs-1.example:104", "A@B@[::1]:11112"])
def test_an_address_reads_back(address):
    assert str(Server.at(address)) == address
