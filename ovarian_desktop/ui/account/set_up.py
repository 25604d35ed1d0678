"""Setting up the clinic record, on its first use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import default_backup_folder
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.passwords import RecoveryCode, SignedIn, confirmed, new_password
from ovarian_desktop.ui.account.restore import restore_backup
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import folder_line, line


def set_up(parent: QWidget, then: SignedIn, replaced: Callable[[], object]) -> None:
    def create(answers: list[Any], progress: Progress) -> tuple[Clinic, str]:
        progress(0.5, "Making the keys")
        name, password, again, folder = answers
        if not Path(folder).is_absolute():
            raise Refusal("Give the backups' folder with its drive, or choose it with Browse.")
        return Clinic.create(name, confirmed(password, again), Path(folder))

    FormDialog(
        parent,
        "Set up the clinic record",
        "Saved exams and the clinic's own models are kept encrypted on this computer. You will be "
        "the administrator, and can add your colleagues afterwards.\n\n"
        "Choose another drive or a network folder for the backups if you can. Backups on this "
        "disk mend a damaged file, but are lost with the disk.",
        {
            "User name": line(),
            **new_password(),
            "Backups go to": folder_line(default_backup_folder()),
        },
        "Set up",
        create,
        lambda made: RecoveryCode(parent, made[1]).finished.connect(lambda: then(made[0])),
        {"Restore a backup…": partial(restore_backup, parent, None, then, replaced)},
    )
