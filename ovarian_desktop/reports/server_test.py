"""The test of the servers that an administrator enters."""

from collections.abc import Callable
from datetime import date
from functools import partial

from ovarian_desktop.exchange.dicom import queries, sending
from ovarian_desktop.exchange.dicom.servers import Server, Servers
from ovarian_desktop.progress import Progress
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.study_list import GUESSED, not_whole


def tried(servers: Servers, progress: Progress) -> list[tuple[bool, str]]:
    """Whether each service works, and a sentence. A server may answer an echo and no query."""
    today, results = date.today(), []

    def attempt(name: str, server: Server, work: Callable[[], str]) -> None:
        try:
            said = work() + ("" if server.tls else " TLS is off.")
            results.append((True, f"{name}: {said}"))
        except Refusal as refusal:
            results.append((False, f"{name}: {refusal}"))

    def counted(found: queries.StudyList, things: str) -> str:
        if found.broke_off:
            raise Refusal(not_whole(found.broke_off))
        guessed = f" {GUESSED}" if found.guessed_letters else ""
        return f"it answers. Ultrasound {things} today: {len(found.studies)}.{guessed}"

    def storage(server: Server) -> str:
        sending.require_storage(server, progress)
        return "it agrees to take PDF reports. None was sent."

    if worklist := servers.worklist:
        listed = partial(queries.appointments, worklist, today, servers.station, progress)
        attempt("Worklist", worklist, lambda: counted(listed(), "appointments"))
    if pacs := servers.pacs:
        attempt("PACS", pacs, lambda: counted(queries.studies(pacs, today, progress), "studies"))
        if servers.send_reports:
            attempt("Reports", pacs, lambda: storage(pacs))
    return results
