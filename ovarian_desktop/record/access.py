"""The ways in: creating the record, signing in, and the recovery code."""

import secrets
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path

from ovarian_desktop.locations import DATABASE, data_folder, record_folder
from ovarian_desktop.record import archive, backups, journal, keys, schema, users
from ovarian_desktop.record.account import Account, add_to_audit, login_of
from ovarian_desktop.record.database import Connection, Database, now
from ovarian_desktop.record.faults import Damaged, plain_faults
from ovarian_desktop.record.folders import default_backup_folder, finish_swap, record_exists
from ovarian_desktop.record.locks import in_use, staging
from ovarian_desktop.record.values import Role
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import rename

# A failed attempt has no key to write the audit trail with, so it waits here for the next sign-in.
_FAILURES = "failed-sign-ins.txt"
_CHECKED_AT_ONCE = 30_000_000
"""A record of up to so many bytes is checked at sign-in, a larger one in the background."""


class NotRecognised(Refusal):
    """The name and password, or the recovery code, open nothing."""


def create(name: str, password: str, backup_folder: Path | None = None) -> tuple[Account, str]:
    """Start the record with its first administrator. Gives that user and the recovery code."""
    if record_exists():
        raise Refusal("This workstation already has a clinic record. Sign in to it.")
    key, code = keys.new_key(), keys.new_recovery_code()
    with staging() as folder:
        with closing(Database(folder / DATABASE, key)) as database:
            own = users.slot_for(database, name, password)
            with database.writing() as db:
                schema.upgrade(db)
                schema.set_fact(db, "record", secrets.token_hex(4))
                users.enrol(db, name, Role.ADMINISTRATOR)
                users.put_slot(database, db, own)
                users.put_slot(database, db, keys.wrap(key, keys.RECOVERY, code))
                add_to_audit(db, now(), name.strip(), "record created")
                journal.start_line(db)
                backups.set_folder(db, backup_folder or default_backup_folder())
            backups.back_up_here(database, folder, backup_folder)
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


def as_administrator(held: ExitStack, owner: str, secret: str, only_to: str) -> Database:
    """The record, checked, if `secret` is the recovery code or an administrator's password."""
    database = _unlock(held, owner, secret)
    database.check()
    if owner != keys.RECOVERY:
        Account(database, owner, held).require_administrator(only_to)
    return database


def _unlock(held: ExitStack, owner: str, secret: str) -> Database:
    if not record_exists():
        raise Refusal("This workstation has no clinic record yet. Create one, or restore a backup.")
    with in_use(data_folder()), plain_faults(data_folder()):  # so that no restore is under way
        finish_swap()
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
    path = record_folder() / DATABASE
    if not path.is_file():
        raise Damaged(record_folder())
    database = held.enter_context(closing(Database(path, key)))
    found = schema.version(database)
    if path.stat().st_size <= _CHECKED_AT_ONCE:
        database.check()
    if found == len(schema.STEPS):
        _start_journal(database)
    with database.reading() as db:
        current = users.slots(db)
    # The key file may be old, or edited: only the database says which secrets still count.
    if slot not in current and not keys.unwrap(current, slot.owner, secret):
        raise _not_recognised(slot.owner)
    with database.connection() as db:
        db.execute("PRAGMA journal_mode = WAL")
    with database.reading() as db:
        at, place = journal.position_of(db), backups.folder_of(db)
    here = [each.position for each in archive.listed([default_backup_folder()], at.record)]
    there: list[journal.Position] = []
    with suppress(OSError):  # the drive may be away
        there = archive.positions({place} - {default_backup_folder()}, at.record)
    with database.reading() as db:
        at = journal.position_of(db)  # another running copy may have saved meanwhile
    if any(at.same_line(each) and each > at for each in (*here, *there)):
        raise Damaged(path, "older than its backups")
    # A record that a restore had set aside, and that is put back by hand, must lead again.
    later = [each for each in here if each.line > at.line]
    if later or found < len(schema.STEPS):
        _renew(database, found, [*here, *there])
    return database


def _renew(database: Database, found: int, others: list[journal.Position]) -> None:
    """Upgrade the record if need be, and start a new line of saves with its first backup."""
    database.journal = None
    with staging() as scratch:
        if outdated := found < len(schema.STEPS):
            backups.before_upgrade(database, scratch, found)
        with database.writing() as db:
            schema.upgrade(db)
            journal.start_line(db, others)
            if outdated:
                add_to_audit(db, now(), "", "record upgraded", f"from format {found}")
        backups.back_up_here(database, scratch)
    _start_journal(database)


def _start_journal(database: Database) -> None:
    database.journal = journal.Journal(database.key, default_backup_folder())
    database.catch_up()


def _admit(database: Database, login: str, held: ExitStack) -> Account:
    with database.writing() as db:
        name = users.name_of(db, login)
        _audit_failures(db)
        if database.recovered:
            add_to_audit(db, now(), "", "saves recovered", f"{database.recovered} from the journal")
        add_to_audit(db, now(), name, "signed in")
    with suppress(OSError):
        (record_folder() / _FAILURES).unlink()
    users.tidy_key_files(database)
    return Account(database, name, held.pop_all())


def _audit_failures(db: Connection) -> None:
    with suppress(OSError, ValueError):
        for line in (record_folder() / _FAILURES).read_text(encoding="utf-8").splitlines():
            at, who = line.split(" ", 1)
            add_to_audit(db, datetime.fromisoformat(at).isoformat(), who, "sign-in failed")
