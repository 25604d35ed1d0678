"""The hospital's servers, and which signed reports have reached the PACS."""

import uuid
from datetime import datetime

from pydantic import TypeAdapter

from ovarian_desktop.exchange.dicom.servers import Servers
from ovarian_desktop.record import schema
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection, now
from ovarian_desktop.record.values import CaseVersion, Send
from ovarian_desktop.refusal import Refusal

_SERVERS = TypeAdapter(Servers)
_SENDS = """SELECT exam, number, patient_id, patient_name, series_uid, instance_uid, sent_at,
    problem FROM sends CROSS JOIN exams ON id = exam"""
_TO_BE_SENT = "number = version AND signed AND withdrawn = '' AND NOT simulated"
_BROKEN_OFF = "The last attempt was not finished."


class Pacs(Topic):
    def servers(self) -> Servers:
        with self._account.reading() as db:
            return _servers(db)

    def set_servers(self, servers: Servers) -> None:
        with self._account.writing("enter DICOM servers") as db:
            text = _SERVERS.dump_json(servers).decode()
            schema.set_fact(db, "dicom", text)
            self._account.note(db, "DICOM servers changed", text)

    def unsent(self) -> list[Send]:
        """The signed reports that the PACS still lacks, the oldest first."""
        with self._account.reading() as db:
            if not _servers(db).send_reports:
                return []
            rows = db.execute(f"{_SENDS} WHERE sent_at IS NULL AND {_TO_BE_SENT} ORDER BY exam")
            return [_send(*row) for row in rows]

    def sends(self, case: int) -> list[Send]:
        with self._account.reading() as db:
            return [_send(*row) for row in db.execute(f"{_SENDS} WHERE exam = ?", (case,))]

    def send_of(self, of: CaseVersion) -> Send | None:
        return next((send for send in self.sends(of.case) if send.of == of), None)

    def begin(self, of: CaseVersion, to: str) -> Send:
        """Before the connection is made, so that even a crash leaves a trace and the same UIDs."""
        with self._account.writing() as db:
            _add(db, of)
            query = f"{_SENDS} WHERE exam = ? AND number = ? AND {_TO_BE_SENT}"
            if not (row := db.execute(query, of).fetchone()):
                raise Refusal(
                    "Only the latest version of a real patient's report is sent, once it is "
                    "signed, and unless it is withdrawn."
                )
            _set(db, of, problem=_BROKEN_OFF)
            self._account.note(db, "sending a report", f"{of.named}, to {to}")
            return _send(*row)

    def finish(self, of: CaseVersion, problem: str = "") -> None:
        """`problem` names no patient."""
        with self._account.writing() as db:
            if problem:
                _set(db, of, problem=problem)
                self._account.note(db, "report not sent", f"{of.named}. {problem}")
            else:
                _set(db, of, problem="", sent_at=now())
                self._account.note(db, "report sent", of.named)


def expect(db: Connection, of: CaseVersion) -> None:
    """A linked report has been signed. Until somebody sends it, it shows as unsent."""
    if _servers(db).send_reports:
        _add(db, of)


def _servers(db: Connection) -> Servers:
    text = schema.fact(db, "dicom")
    return _SERVERS.validate_json(text) if text else Servers()


def _add(db: Connection, of: CaseVersion) -> None:
    uids = (f"2.25.{uuid.uuid4().int}" for _ in range(2))
    db.execute(
        """INSERT OR IGNORE INTO sends SELECT exam, number, ?, ?, NULL, '' FROM exam_versions
        WHERE exam = ? AND number = ?""",
        (*uids, *of),
    )


def _set(db: Connection, of: CaseVersion, **columns: str) -> None:
    assigned = ", ".join(f"{name} = :{name}" for name in columns)
    query = f"UPDATE sends SET {assigned} WHERE exam = :case AND number = :number"
    db.execute(query, columns | of._asdict())


def _send(
    case: int, number: int, id: str, name: str, series: str, instance: str, at: str, problem: str
) -> Send:
    sent_at = datetime.fromisoformat(at) if at else None
    return Send(CaseVersion(case, number), id, name, series, instance, sent_at, problem)
