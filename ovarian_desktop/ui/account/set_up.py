"""Setting up the clinic record, on its first use."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.ui.account.passwords import RecoveryCode, SignedIn, confirmed, new_password
from ovarian_desktop.ui.account.restore import restore_backup
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import line


def set_up(parent: QWidget, then: SignedIn, replaced: Callable[[], object]) -> None:
    def create(answers: list[Any], progress: Progress) -> tuple[Clinic, str]:
        progress(0.5, "Making the keys")
        return Clinic.create(answers[0], confirmed(*answers[1:]))

    FormDialog(
        parent,
        "Set up the clinic record",
        "Saved exams and the clinic's own models are kept encrypted on this computer. You will be "
        "the administrator, and can add your colleagues afterwards.",
        {"User name": line(), **new_password()},
        "Set up",
        create,
        lambda made: RecoveryCode(parent, made[1]).finished.connect(lambda: then(made[0])),
        {"Restore a backup…": partial(restore_backup, parent, None, then, replaced)},
    )
