"""The ways in: creating the record, signing in, and the recovery code."""

import secrets
from contextlib import ExitStack, closing, suppress
from datetime import datetime

from ovarian_desktop.locations import data_folder
from ovarian_desktop.record import backups, keys, schema, users
from ovarian_desktop.record.account import Account, add_to_audit, login_of
from ovarian_desktop.record.database import FILE, Connection, Database, in_use, now
from ovarian_desktop.record.faults import Damaged
from ovarian_desktop.record.folders import record_exists, record_folder, staging
from ovarian_desktop.record.values import Event, Role
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import rename

# A failed attempt has no key to write the audit trail with, so it waits here for the next sign-in.
_FAILURES = "failed-sign-ins.txt"


class NotRecognised(Refusal):
    """The name and password, or the recovery code, open nothing."""


def create(name: str, password: str) -> tuple[Account, str]:
    """Start the record with its first administrator. Gives that user and the recovery code."""
    if record_exists():
        raise Refusal("This workstation already has a clinic record. Sign in to it.")
    key, code = keys.new_key(), keys.new_recovery_code()
    with staging() as folder:
        with closing(Database(folder / FILE, key)) as database:
            own = users.slot_for(database, name, password)
            with database.writing() as db:
                schema.upgrade(db)
                schema.set_fact(db, "record", secrets.token_hex(4))
                users.enrol(db, name, Role.ADMINISTRATOR)
                users.put_slot(database, db, own)
                users.put_slot(database, db, keys.wrap(key, keys.RECOVERY, code))
                add_to_audit(db, now(), name.strip(), "record created")
        rename(folder, record_folder())
    with ExitStack() as held:
        return _admit(_open(held, key, own, password), own.owner, held), code


def sign_in(name: str, password: str) -> Account:
    """Takes most of a second, by design: keep it off the window's thread."""
    login = login_of(name)
    if login == keys.RECOVERY:
        raise NotRecognised("Give your user name.")
    with ExitStack() as held:
        return _admit(_unlock(held, login, password), login, held)


def recover(code: str, name: str, password: str) -> Account:
    """With the recovery code, make `name` an administrator with a new password."""
    with ExitStack() as held:
        database = _unlock(held, keys.RECOVERY, code)
        slot = users.slot_for(database, name, password)
        with database.writing() as db:
            users.enrol(db, name, Role.ADMINISTRATOR)
            users.put_slot(database, db, slot)
            add_to_audit(db, now(), name.strip(), "recovery code used")
        return _admit(database, slot.owner, held)


def prove_administrator(owner: str, secret: str, only_to: str) -> None:
    """Refuse unless `secret` is the recovery code or an administrator's password."""
    with ExitStack() as held:
        database = _unlock(held, owner, secret)
        if owner != keys.RECOVERY:
            Account(database, owner, held).require_administrator(only_to)


def _unlock(held: ExitStack, owner: str, secret: str) -> Database:
    if not record_exists():
        raise Refusal("This workstation has no clinic record yet. Create one, or restore a backup.")
    slots = keys.read(record_folder())
    try:
        if opened := keys.unwrap(slots, owner, secret):
            return _open(held, *opened, secret)
        raise _not_recognised(owner)
    except NotRecognised:
        # An unknown name is not kept: it may be a password typed into the wrong box.
        who = owner if any(slot.owner == owner for slot in slots) else "(unknown name)"
        with suppress(OSError), (record_folder() / _FAILURES).open("a", encoding="utf-8") as file:
            file.write(f"{now()} {who or '(recovery code)'}\n")
        raise


def _not_recognised(owner: str) -> NotRecognised:
    what = "recovery code" if owner == keys.RECOVERY else "user name or password"
    return NotRecognised(f"The {what} is not right.")


def _open(held: ExitStack, key: bytes, slot: keys.Slot, secret: str) -> Database:
    held.enter_context(in_use(data_folder()))
    path = record_folder() / FILE
    if not path.is_file():
        raise Damaged(record_folder())
    database = held.enter_context(closing(Database(path, key)))
    found = schema.version(database)
    with database.reading() as db:
        current = users.slots(db)
    # The key file may be old, or edited: only the database says which secrets still count.
    if slot not in current and not keys.unwrap(current, slot.owner, secret):
        raise _not_recognised(slot.owner)
    with database.connection() as db:
        db.execute("PRAGMA journal_mode = WAL")
    if found < len(schema.STEPS):
        backups.before_upgrade(database, found)
        with database.writing() as db:
            schema.upgrade(db)
            add_to_audit(db, now(), "", "record upgraded", f"from format {found}")
    return database


def _admit(database: Database, login: str, held: ExitStack) -> Account:
    with database.writing() as db:
        name = users.name_of(db, login)
        _audit_failures(db)
        add_to_audit(db, now(), name, "signed in", event=Event.SESSION)
    with suppress(OSError):
        (record_folder() / _FAILURES).unlink()
    users.tidy_key_files(database)
    return Account(database, name, held.pop_all())


def _audit_failures(db: Connection) -> None:
    with suppress(OSError, ValueError):
        for line in (record_folder() / _FAILURES).read_text(encoding="utf-8").splitlines():
            at, who = line.split(" ", 1)
            at = datetime.fromisoformat(at).isoformat()
            add_to_audit(db, at, who, "sign-in failed", event=Event.SESSION)
