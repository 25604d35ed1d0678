"""Putting a backup in the place of the record."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QWidget

from ovarian_desktop.locations import BACKUP_SUFFIX
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import default_backup_folder, record_exists
from ovarian_desktop.record.values import Restored
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.restoring import restored_in_words
from ovarian_desktop.ui.account.passwords import SignedIn, recover, sign_in
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import line, secret
from ovarian_desktop.ui.widgets.messages import tell

BACKUP_FILES = f"Backups (*{BACKUP_SUFFIX})"


def restore_backup(
    parent: QWidget, clinic: Clinic | None, then: SignedIn, replaced: Callable[[], object]
) -> None:
    """`replaced` is called once `clinic` is signed out, before anybody signs in again."""
    start = default_backup_folder()
    chosen = QFileDialog.getOpenFileName(parent, "Restore a backup", str(start), BACKUP_FILES)[0]
    if not chosen:
        return

    def work(answers: list[Any], progress: Progress) -> tuple[Restored, Clinic | None, list[str]]:
        name, password = answers
        signed_in = clinic if clinic and clinic.is_open else None
        result = Clinic.restore(Path(chosen), name, password, signed_in, progress)
        with suppress(Refusal):  # a later save may have changed the password
            return result, None if result.by_code else Clinic.sign_in(name, password), answers
        return result, None, answers

    def restored(done: tuple[Restored, Clinic | None, list[str]]) -> None:
        result, signed_in, answers = done

        def carry_on(signed_in: Clinic) -> None:
            then(signed_in)
            count = f"The backup is restored. Cases in it: {signed_in.cases.count():,}."
            tell(parent, "\n\n".join((count, *restored_in_words(result))))

        replaced()
        if signed_in:
            carry_on(signed_in)
        elif result.by_code:
            recover(parent, carry_on, *answers)
        else:
            sign_in(parent, carry_on)

    intro = f"Give a password, or the recovery code, as it was when {Path(chosen).name} was made."
    if record_exists():
        intro += (
            "\n\nA damaged record is mended: it gets the backup, and every save since. A sound "
            "one goes back to the backup, with its users and settings: exams saved since will be "
            "only in the present record, which is set aside."
        )
    questions = {"User name": line(), "Password or code": secret()}
    dialog = FormDialog(parent, "Restore a backup", intro, questions, "Restore", work, restored)
    # A restore that fails at its last step has already signed the user out.
    dialog.rejected.connect(lambda: replaced() if clinic and not clinic.is_open else None)
