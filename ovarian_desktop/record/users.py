"""Users, their roles and their passwords.

The database decides which slots count; the key files are copies that let a user reach it. A new
slot joins the key files before its transaction commits, and the old one leaves them afterwards.
So after a crash at any point, exactly one of the old and the new password works.
"""

from contextlib import suppress

from ovarian_desktop.record import keys
from ovarian_desktop.record.account import Topic, login_of
from ovarian_desktop.record.database import Connection, Database
from ovarian_desktop.record.values import Role, User
from ovarian_desktop.refusal import Refusal

LONGEST_NAME, LONGEST_FULL_NAME = 64, 120
_MANAGE = "manage users"
_SET_FULL_NAME = "UPDATE users SET full_name = ? WHERE login = ?"


class Users(Topic):
    def listed(self) -> list[User]:
        with self._account.reading(_MANAGE) as db:
            rows = db.execute("SELECT name, role, full_name FROM users ORDER BY login")
            return [User(name, Role(role), full) for name, role, full in rows]

    def add(self, name: str, password: str, role: Role, full_name: str = "") -> None:
        full_name = _checked(full_name)
        slot = slot_for(self._account.database, name, password)
        with self._account.writing(_MANAGE) as db:
            if name_of(db, slot.owner):
                raise Refusal(f"There is already a user called {name.strip()}.")
            enrol(db, name, role)
            db.execute(_SET_FULL_NAME, (full_name, login_of(name)))
            put_slot(self._account.database, db, slot)
            self._account.note(db, "user added", f"{name.strip()}, {role}")

    def set_role(self, name: str, role: Role) -> None:
        with self._account.writing(_MANAGE) as db:
            db.execute(
                "UPDATE users SET role = ? WHERE login = ?", (role.value, _existing(db, name))
            )
            _keep_an_administrator(db)
            self._account.note(db, "role changed", f"{name}, {role}")

    def own(self) -> User:
        query = "SELECT name, role, full_name FROM users WHERE login = ?"
        with self._account.reading() as db:
            name, role, full_name = db.execute(query, (login_of(self._account.user),)).fetchone()
            return User(name, Role(role), full_name)

    def set_full_name(self, name: str, full_name: str) -> None:
        """Anyone may set their own. Reports that are signed keep the name that they have."""
        full_name = _checked(full_name)
        is_own = login_of(name) == login_of(self._account.user)
        with self._account.writing("" if is_own else _MANAGE) as db:
            login = _existing(db, name)
            db.execute(_SET_FULL_NAME, (full_name, login))
            self._account.note(db, "full name set", f"{name}: {full_name}")

    def remove(self, name: str) -> None:
        """The user's saved cases stay, under their name."""
        with self._account.writing(_MANAGE) as db:
            login = _existing(db, name)
            if login == login_of(self._account.user):
                raise Refusal("You cannot remove your own account. Another administrator can.")
            db.execute("DELETE FROM users WHERE login = ?", (login,))
            db.execute("DELETE FROM slots WHERE owner = ?", (login,))
            # Unfinished exams are patients' data too, so somebody must still see them.
            db.execute(
                "UPDATE exam_drafts SET login = ? WHERE login = ?",
                (login_of(self._account.user), login),
            )
            self._account.note(db, "user removed", name)
        tidy_key_files(self._account.database)

    def change_password(self, current: str, new: str) -> None:
        with self._account.reading() as db:
            known = slots(db)
        if not keys.unwrap(known, login_of(self._account.user), current):
            raise Refusal("The current password is not right.")
        self._replace(
            slot_for(self._account.database, self._account.user, new),
            "password changed",
            only_to="",
        )

    def reset_password(self, name: str, password: str) -> None:
        self._replace(slot_for(self._account.database, name, password), "password reset", _MANAGE)

    def replace_recovery_code(self) -> str:
        """The new code. Backups made until now still open with the old one only."""
        code = keys.new_recovery_code()
        slot = keys.wrap(self._account.database.key, keys.RECOVERY, code)
        self._replace(slot, "recovery code replaced", _MANAGE)
        return code

    def _replace(self, slot: keys.Slot, action: str, only_to: str) -> None:
        with self._account.writing(only_to) as db:
            if slot.owner != keys.RECOVERY:
                _existing(db, slot.owner)
            put_slot(self._account.database, db, slot)
            self._account.note(db, action, name_of(db, slot.owner))
        tidy_key_files(self._account.database)


def slot_for(database: Database, name: str, password: str) -> keys.Slot:
    if not 0 < len(name.strip()) <= LONGEST_NAME or not name.isprintable():
        raise Refusal(f"A user name needs 1 to {LONGEST_NAME} ordinary characters.")
    return keys.wrap(database.key, login_of(name), password)


def name_of(db: Connection, login: str) -> str:
    """The user's name as it was first written, or an empty text if there is no such user."""
    row = db.execute("SELECT name FROM users WHERE login = ?", (login,)).fetchone()
    return row[0] if row else ""


def _checked(full_name: str) -> str:
    full_name = " ".join(full_name.split())
    if len(full_name) > LONGEST_FULL_NAME or not full_name.isprintable():
        raise Refusal(f"A full name has at most {LONGEST_FULL_NAME} ordinary characters.")
    return full_name


def full_name_of(db: Connection, name: str) -> str:
    query = "SELECT full_name FROM users WHERE login = ?"
    return db.execute(query, (login_of(name),)).fetchone()[0] or name


def enrol(db: Connection, name: str, role: Role) -> None:
    db.execute(
        "INSERT INTO users VALUES (?, ?, ?, '') ON CONFLICT DO UPDATE SET role = excluded.role",
        (login_of(name), name.strip(), role.value),
    )


def slots(db: Connection) -> list[keys.Slot]:
    rows = db.execute("SELECT slot FROM slots ORDER BY owner")
    return [keys.Slot.model_validate_json(slot) for (slot,) in rows]


def put_slot(database: Database, db: Connection, slot: keys.Slot) -> None:
    keys.write(database.path.parent, [*slots(db), slot])
    db.execute("REPLACE INTO slots VALUES (?, ?)", (slot.owner, slot.model_dump_json()))


def tidy_key_files(database: Database) -> None:
    """Make the key files match the database. If that fails, the next sign-in does it."""
    # The write lock keeps another running copy from adding a slot meanwhile.
    with suppress(Refusal), database.writing() as db:
        keys.write(database.path.parent, slots(db))


def _existing(db: Connection, name: str) -> str:
    if not name_of(db, login_of(name)):
        raise Refusal(f"There is no user called {name}.")
    return login_of(name)


def _keep_an_administrator(db: Connection) -> None:
    query = "SELECT 1 FROM users WHERE role = ?"
    if not db.execute(query, (Role.ADMINISTRATOR.value,)).fetchone():
        raise Refusal("The clinic needs at least one administrator.")
