import json

import nacl.exceptions
import pytest

from ovarian_desktop.record import (
    keys,
)
from ovarian_desktop.record.access import NotRecognised
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import record_exists, record_folder
from ovarian_desktop.record.values import Role, User
from ovarian_desktop.refusal import Refusal
from tests.record.examples import ADMIN, SONOGRAPHER, save, sonographer


def opens(name, password):
    try:
        Clinic.sign_in(name, password).close()
    except NotRecognised:
        return False
    return True


def test_the_real_password_hash_is_costly_and_works():
    Clinic.create(*ADMIN)[0].close()
    slots = keys.read(record_folder())
    assert all(slot.memory >= 256 << 20 and slot.passes >= 3 for slot in slots)


def test_only_the_right_name_and_password_open_the_record(clinic):
    assert opens(" ADMIN ", ADMIN[1])
    assert not opens("admin", ADMIN[1].upper())
    assert not opens("nobody", ADMIN[1])
    assert not opens("", ADMIN[1])


def test_an_accented_password_opens_however_it_is_composed(clinic):
    clinic.users.add("second", "mot de passe \u00e9", Role.SONOGRAPHER)
    assert opens("second", "mot de passe e\u0301")


@pytest.mark.parametrize("credentials", [("admin", "short"), (" ", ADMIN[1]), ("a\nb", ADMIN[1])])
def test_a_refused_first_account_leaves_nothing(cheap_passwords, home, credentials):
    with pytest.raises(Refusal, match="needs"):
        Clinic.create(*credentials)
    assert not record_exists()
    assert [path for path in home.iterdir() if path.suffix != ".lock"] == []


def test_a_second_record_is_refused(clinic):
    with pytest.raises(Refusal, match="already has"):
        Clinic.create("other", "other password")


def test_the_recovery_code_as_a_person_copies_it_sets_a_new_password(cheap_passwords):
    clinic, code = Clinic.create(*ADMIN)
    with clinic:
        save(clinic)
    assert not opens("", code)
    with pytest.raises(NotRecognised):
        Clinic.recover(keys.new_recovery_code(), "admin", "new password")
    copied = code.lower().replace("-", " ").replace("0", "o").replace("1", "l")
    with Clinic.recover(copied, "admin", "new password") as recovered:
        assert recovered.is_administrator
        assert len(recovered.search.find()) == 1
        newer = recovered.users.replace_recovery_code()
    assert opens("admin", "new password")
    assert not opens(*ADMIN)
    with pytest.raises(NotRecognised):
        Clinic.recover(code, "admin", "third password")
    Clinic.recover(newer, "successor", "third password").close()


def test_changing_a_password_needs_the_current_one(clinic):
    with pytest.raises(Refusal, match="current password"):
        clinic.users.change_password("not the password", "new password")
    clinic.users.change_password(ADMIN[1], "new password")
    assert (opens(*ADMIN), opens("admin", "new password")) == (False, True)


class Crash(BaseException):
    pass


@pytest.mark.parametrize(("at_write", "old_works"), [(1, True), (2, False)])
@pytest.mark.parametrize("written", [False, True])
def test_one_password_works_after_a_crash_in_a_change(
    clinic, monkeypatch, at_write, old_works, written
):
    write, calls = keys.write, []

    def crashing(*args):
        calls.append(args)
        if len(calls) != at_write or written:
            write(*args)
        if len(calls) == at_write:
            raise Crash

    monkeypatch.setattr(keys, "write", crashing)
    with pytest.raises(Crash):
        clinic.users.change_password(ADMIN[1], "new password")
    assert (opens(*ADMIN), opens("admin", "new password")) == (old_works, not old_works)
    assert len(keys.read(record_folder())) == 2  # the sign-in has tidied up


def test_a_password_set_again_still_works_with_the_key_files_from_before(clinic):
    before = keys.read(record_folder())
    clinic.users.reset_password(*ADMIN)
    keys.write(record_folder(), before)
    assert opens(*ADMIN)


def test_an_old_or_edited_key_file_lets_nobody_in(clinic):
    sonographer(clinic).close()
    path = record_folder() / "keys.json"
    old = path.read_text(encoding="utf-8")
    path.write_text(old.replace('"sonographer"', '"admin"'), encoding="utf-8")
    assert not opens("admin", SONOGRAPHER[1])
    clinic.users.remove("sonographer")
    path.write_text(old, encoding="utf-8")
    assert not opens(*SONOGRAPHER)


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"format": 1, "slots": [{}]}', b"\xff\x00"])
def test_a_damaged_key_file_is_mended_from_its_spare(clinic, damage):
    path = record_folder() / "keys.json"
    path.write_bytes(damage)
    assert opens(*ADMIN)
    assert len(json.loads(path.read_bytes())["slots"]) == 2


ADMINISTRATORS_WORK = {
    "list users": lambda c, path: c.users.listed(),
    "add user": lambda c, path: c.users.add("third", "third password", Role.ADMINISTRATOR),
    "promote": lambda c, path: c.users.set_role("sonographer", Role.ADMINISTRATOR),
    "remove": lambda c, path: c.users.remove("admin"),
    "reset": lambda c, path: c.users.reset_password("admin", "taken over"),
    "recovery code": lambda c, path: c.users.replace_recovery_code(),
    "audit": lambda c, path: c.audit.trail(),
    "train": lambda c, path: c.outcomes.training_cases(),
    "add model": lambda c, path: c.models.add(
        name="m", kind="risk", file=b"", notes={}, trained_on=[]
    ),
    "activate": lambda c, path: c.models.activate(1),
    "deactivate": lambda c, path: c.models.deactivate("risk"),
    "roll back": lambda c, path: c.models.roll_back("risk"),
    "export model": lambda c, path: c.models.export(1, path),
    "delete model": lambda c, path: c.models.delete(1),
    "export cases": lambda c, path: list(c.transfer.everything()),
    "erase": lambda c, path: c.erasure.erase(1, with_models=False),
    "back up": lambda c, path: c.backups.back_up(path),
    "backup folder": lambda c, path: c.backups.move_to(path),
}


@pytest.mark.parametrize("work", ADMINISTRATORS_WORK.values(), ids=ADMINISTRATORS_WORK)
def test_a_sonographer_is_refused_an_administrators_work(clinic, tmp_path, work):
    with sonographer(clinic) as user, pytest.raises(Refusal, match="Only an administrator may"):
        work(user, tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert opens(*ADMIN)


def test_a_change_of_role_or_a_removal_reaches_whoever_is_signed_in(clinic):
    with sonographer(clinic) as user:
        save(user)
        clinic.users.set_role("Sonographer", Role.ADMINISTRATOR)
        assert user.is_administrator
        clinic.users.remove("sonographer")
        with pytest.raises(Refusal, match="has been removed"):
            user.search.find()


def test_the_last_administrator_stays(clinic):
    with pytest.raises(Refusal, match="at least one administrator"):
        clinic.users.set_role("admin", Role.SONOGRAPHER)
    with pytest.raises(Refusal, match="your own account"):
        clinic.users.remove("admin")
    with pytest.raises(Refusal, match="already a user"):
        clinic.users.add("Admin", "other password", Role.SONOGRAPHER)
    assert clinic.users.listed() == [User("admin", Role.ADMINISTRATOR)]


def test_nothing_can_be_read_after_signing_out(clinic):
    clinic.close()
    with pytest.raises(Refusal, match="no longer signed in"):
        clinic.search.find()


def test_failed_sign_ins_are_audited_without_what_was_typed(clinic):
    opens("admin", "wrong password")
    opens("a password in the name box", "")
    opens(*ADMIN)
    assert [(entry.user, entry.action) for entry in clinic.audit.trail(limit=3)] == [
        ("admin", "signed in"),
        ("(unknown name)", "sign-in failed"),
        ("admin", "sign-in failed"),
    ]


def test_too_little_memory_is_not_called_a_wrong_password(clinic, monkeypatch):
    def no_memory(*_):
        raise nacl.exceptions.RuntimeError

    with monkeypatch.context() as short:
        short.setattr(keys.argon2id, "kdf", no_memory)
        with pytest.raises(Refusal, match="too little free"):
            Clinic.sign_in(*ADMIN)
    with Clinic.sign_in(*ADMIN) as again:
        assert again.audit.trail("sign-in failed") == []


def test_a_key_file_that_claims_a_newer_format_beside_a_sound_spare_is_mended(clinic, home):
    path = home / "record" / "keys.json"
    sound = path.read_bytes()
    path.write_bytes(sound.replace(b'"format": 1', b'"format": 3'))
    Clinic.sign_in(*ADMIN).close()
    assert path.read_bytes() == sound
