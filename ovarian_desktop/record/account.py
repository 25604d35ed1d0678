"""A signed-in user's transactions, in which roles are checked and changes audited."""

import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import datetime

from ovarian_desktop.record.database import Connection, Database, now
from ovarian_desktop.record.values import AuditEntry, Event, Role
from ovarian_desktop.refusal import Refusal


def login_of(name: str) -> str:
    """A user name without the differences that nobody means."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Account:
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

    def require_administrator(self, only_to: str) -> None:
        with self.reading(only_to):
            pass

    def reading(self, only_to: str = "") -> AbstractContextManager[Connection]:
        return self._checked(self.database.reading(), only_to)

    def writing(self, only_to: str = "") -> AbstractContextManager[Connection]:
        return self._checked(self.database.writing(), only_to)

    def note(
        self, db: Connection, action: str, detail: str = "", event: Event = Event.CHANGE
    ) -> None:
        """Audit a change in the transaction that makes it.

        The trail outlives an erasure, so `detail` names a case by its number, never a patient.
        """
        add_to_audit(db, now(), self.user, action, detail, event)

    def close(self) -> None:
        self._held.close()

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


class Topic:
    """One part of `Clinic`."""

    def __init__(self, account: Account) -> None:
        self._account = account


class Audit(Topic):
    def add(
        self, action: str, detail: str = "", event: Event = Event.CHANGE, *, only_to: str = ""
    ) -> None:
        """Audit work that changes nothing in the record. `detail` never names a patient."""
        with self._account.writing(only_to) as db:
            self._account.note(db, action, detail, event)

    def trail(self, containing: str = "", limit: int = 1000) -> list[AuditEntry]:
        """The latest entries first."""
        with self._account.reading("read the audit trail") as db:
            rows = db.execute(
                """SELECT at, user, action, detail FROM audit
                WHERE instr(lower(user || ' ' || action || ' ' || detail), lower(?))
                ORDER BY id DESC LIMIT ?""",
                (containing, limit),
            )
            return [AuditEntry(datetime.fromisoformat(at), *rest) for at, *rest in rows]


def add_to_audit(
    db: Connection, at: str, user: str, action: str, detail: str = "", event: Event = Event.CHANGE
) -> None:
    db.execute(
        "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?)", (at, user, action, detail, event.value)
    )
