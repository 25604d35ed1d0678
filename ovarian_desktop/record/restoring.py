"""Putting a backup in the place of the record, on this machine or a new one."""

import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from ovarian_desktop.locations import data_folder
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record import access, backups, keys, schema, users
from ovarian_desktop.record.access import NotRecognised
from ovarian_desktop.record.account import Account, add_to_audit, login_of
from ovarian_desktop.record.database import FILE, Database, alone, now
from ovarian_desktop.record.faults import Damaged, NewerFormat, plain_faults
from ovarian_desktop.record.folders import record_exists, record_folder, staging
from ovarian_desktop.record.settings import save_settings, settings_from
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import rename

_RESTORE = "replace the clinic record with a backup"
_LARGEST_SMALL_PART = 1 << 22


def restore(
    path: Path,
    name: str,
    secret: str,
    signed_in: Account | None = None,
    progress: Progress = silent,
) -> bool:
    """Restore with a password or the recovery code, as they were when the backup was made.

    A sound record is replaced only for one of its administrators: `signed_in`, who is signed out
    by it, or whoever `name` and `secret` are there. It is set aside, never deleted. Returns
    whether `secret` was the recovery code.
    """
    with _opened(path) as archive:
        progress(0, "Checking the password")
        slots = keys.from_bytes(archive.read(backups.KEYS), path)
        opened = keys.unwrap(slots, login_of(name), secret) or keys.unwrap(
            slots, keys.RECOVERY, secret
        )
        if not opened:
            raise NotRecognised(
                "That is neither this user's password nor the recovery code, as they were when "
                "the backup was made."
            )
        key, slot = opened
        _require_right_to_replace(signed_in, slot.owner, secret)
        settings = None
        with suppress(KeyError, ValueError):  # the cases matter more: go on without them
            settings = settings_from(archive.read(backups.SETTINGS))
        with staging() as folder:
            progress(0.2, "Unpacking the backup")
            archive.extract(FILE, folder)
            progress(0.5, "Checking every page")
            _prepare(Database(folder / FILE, key), path, name)
            progress(0.95, "Putting it in place")
            if signed_in:
                signed_in.close()
            with alone(data_folder()):
                _swap_in(folder)
    if settings:
        save_settings(settings)
    return slot.owner == keys.RECOVERY


def _swap_in(folder: Path) -> None:
    aside = data_folder() / f"replaced-{datetime.now():%Y-%m-%d-%H%M%S-%f}"
    if record_exists():
        rename(record_folder(), aside)
    try:
        rename(folder, record_folder())
    except OSError:
        if aside.exists():
            rename(aside, record_folder())
        raise


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    if not zipfile.is_zipfile(path):
        cause = "is not a backup, or was cut short" if path.exists() else "does not exist"
        raise Refusal(f"{path} {cause}. Nothing was changed.")
    try:
        with plain_faults(path), zipfile.ZipFile(path) as archive:
            if not {backups.KEYS, FILE} <= set(archive.namelist()):
                raise Refusal(f"{path} is not a backup of a clinic record. Nothing was changed.")
            for part in archive.infolist():
                # Stored as it is, nothing can unpack to more than the file's own size.
                packed = part.compress_type != zipfile.ZIP_STORED or part.flag_bits & 1
                if packed or (part.filename != FILE and part.file_size > _LARGEST_SMALL_PART):
                    raise Damaged(path)
            yield archive
    except (zipfile.BadZipFile, EOFError, NotImplementedError, UnicodeDecodeError) as fault:
        raise Damaged(path) from fault


def _require_right_to_replace(signed_in: Account | None, owner: str, secret: str) -> None:
    try:
        with suppress(Damaged):  # then nobody can sign in, and whoever opens a backup may mend it
            if signed_in:
                signed_in.require_administrator(_RESTORE)
            elif record_exists():
                access.prove_administrator(owner, secret, _RESTORE)
    except NotRecognised:
        raise NotRecognised(
            "This workstation already has a clinic record, which that password does not open. "
            "Sign in as its administrator, and restore from the Clinic menu."
        ) from None


def _prepare(database: Database, path: Path, name: str) -> None:
    """Check the unpacked database, and give it its key files."""
    with closing(database):
        try:
            schema.version(database)
            with database.writing() as db:
                if db.execute("PRAGMA cipher_integrity_check").fetchone():
                    raise Damaged(path)
                schema.upgrade(db)  # the backup itself is the copy from before the upgrade
                keys.write(database.path.parent, users.slots(db))
                backups.after_restore(db)
                add_to_audit(db, now(), name.strip(), "backup restored", str(path.absolute()))
        except (Damaged, NewerFormat) as fault:
            raise type(fault)(path) from fault
