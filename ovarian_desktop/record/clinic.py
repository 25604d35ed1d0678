"""A signed-in user: the one way into the record, where roles are checked and changes audited."""

import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Self

from ovarian_desktop.record.database import Connection, Database, now
from ovarian_desktop.refusal import Refusal


class Role(StrEnum):
    SONOGRAPHER = "sonographer"
    ADMINISTRATOR = "administrator"


@dataclass(frozen=True)
class AuditEntry:
    at: datetime
    user: str
    action: str
    detail: str


def login_of(name: str) -> str:
    """A user name without the differences that nobody means."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Clinic:
    """Made by `record.access`, and safe to use from several threads.

    `only_to` names work that needs an administrator, to complete "Only an administrator may …".
    The role is read in each transaction, so a change reaches every running copy at once.
    """

    def __init__(self, database: Database, user: str, held: ExitStack) -> None:
        self.database = database
        self.user = user
        self._held = held

    @property
    def is_administrator(self) -> bool:
        with self.database.reading() as db:
            return self._role(db) is Role.ADMINISTRATOR

    @property
    def is_open(self) -> bool:
        return bool(self.database.key)

    def require_administrator(self, only_to: str) -> None:
        with self.reading(only_to):
            pass

    def reading(self, only_to: str = "") -> AbstractContextManager[Connection]:
        return self._checked(self.database.reading(), only_to)

    def writing(self, only_to: str = "") -> AbstractContextManager[Connection]:
        return self._checked(self.database.writing(), only_to)

    def note(self, db: Connection, action: str, detail: str = "") -> None:
        """Audit a change in the transaction that makes it.

        The trail outlives an erasure, so `detail` names a case by its number, never a patient.
        """
        add_to_audit(db, now(), self.user, action, detail)

    def audit(self, action: str, detail: str = "") -> None:
        """Audit work that changes nothing in the record."""
        with self.writing() as db:
            self.note(db, action, detail)

    def audit_trail(self, containing: str = "", limit: int = 1000) -> list[AuditEntry]:
        """The latest entries first."""
        with self.reading("read the audit trail") as db:
            rows = db.execute(
                """SELECT at, user, action, detail FROM audit
                WHERE instr(lower(user || ' ' || action || ' ' || detail), lower(?))
                ORDER BY id DESC LIMIT ?""",
                (containing, limit),
            )
            return [AuditEntry(datetime.fromisoformat(at), *rest) for at, *rest in rows]

    def close(self) -> None:
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _checked(
        self, transaction: AbstractContextManager[Connection], only_to: str
    ) -> Iterator[Connection]:
        with transaction as db:
            if self._role(db) is not Role.ADMINISTRATOR and only_to:
                raise Refusal(f"Only an administrator may {only_to}.")
            yield db

    def _role(self, db: Connection) -> Role:
        row = db.execute(
            "SELECT role FROM users WHERE login = ?", (login_of(self.user),)
        ).fetchone()
        if row is None:
            raise Refusal(f"The account {self.user} has been removed.")
        return Role(row[0])


def add_to_audit(db: Connection, at: str, user: str, action: str, detail: str = "") -> None:
    db.execute("INSERT INTO audit VALUES (NULL, ?, ?, ?, ?)", (at, user, action, detail))
