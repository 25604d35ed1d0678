"""The one way to the record. Plain values go in and come out: see `record.values`."""

from dataclasses import replace
from pathlib import Path
from typing import Self

from ovarian_desktop.assessment.results import Models, demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.tumour_types import TypeModel
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record import access, restoring
from ovarian_desktop.record.account import Account, Audit
from ovarian_desktop.record.backups import Backups
from ovarian_desktop.record.cases import SavedCases
from ovarian_desktop.record.drafts import Drafts
from ovarian_desktop.record.erasure import Erasure
from ovarian_desktop.record.folders import record_exists
from ovarian_desktop.record.history import Patients
from ovarian_desktop.record.images import Images
from ovarian_desktop.record.local_models import LocalModels
from ovarian_desktop.record.outcomes import Outcomes
from ovarian_desktop.record.pacs import Pacs
from ovarian_desktop.record.search import Search
from ovarian_desktop.record.settings import load_settings, save_settings
from ovarian_desktop.record.transfer import Transfer
from ovarian_desktop.record.users import Users
from ovarian_desktop.record.values import Restored
from ovarian_desktop.refusal import Refusal

_CHANGE_SETTINGS = "change the settings"


class Clinic:
    """The record as one signed-in user sees it. Safe to use from several threads."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self.user = account.user
        self.audit = Audit(account)
        self.cases = SavedCases(account)
        self.drafts = Drafts(account)
        self.images = Images(account)
        self.pacs = Pacs(account)
        self.search = Search(account)
        self.outcomes = Outcomes(account)
        self.patients = Patients(account)
        self.transfer = Transfer(account)
        self.models = LocalModels(account)
        self.erasure = Erasure(account)
        self.users = Users(account)
        self.backups = Backups(account)

    @classmethod
    def create(cls, name: str, password: str, backups: Path | None = None) -> tuple[Self, str]:
        """Start the record with its first administrator. Also gives the recovery code."""
        account, code = access.create(name, password, backups)
        return cls(account), code

    @classmethod
    def sign_in(cls, name: str, password: str) -> Self:
        """Takes most of a second, by design: keep it off the window's thread."""
        return cls(access.sign_in(name, password))

    @classmethod
    def recover(cls, code: str, name: str, password: str) -> Self:
        """With the recovery code, make `name` an administrator with a new password."""
        return cls(access.recover(code, name, password))

    @staticmethod
    def restore(
        path: Path,
        name: str,
        secret: str,
        signed_in: "Clinic | None" = None,
        progress: Progress = silent,
    ) -> Restored:
        """Put a backup in the record's place."""
        account = signed_in._account if signed_in else None
        return restoring.restore(path, name, secret, account, progress)

    @property
    def is_administrator(self) -> bool:
        return self._account.is_administrator

    @property
    def full_name(self) -> str:
        """As reports print it: until one is given, the user name."""
        return self.users.own().full_name or self.user

    @property
    def is_open(self) -> bool:
        return bool(self._account.database.key)

    def require_administrator(self, only_to: str) -> None:
        """`only_to` completes "Only an administrator may …"."""
        self._account.require_administrator(only_to)

    def close(self) -> None:
        self._account.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def models_in_use(clinic: Clinic | None, settings: Settings) -> Models:
    """The clinic's active models once someone is signed in; otherwise the demonstration ones."""
    shipped = demonstration_models(settings.demonstration_model)
    if clinic is None:
        return shipped
    risk, types = (clinic.models.active_model(kind) for kind in ("risk", "type"))
    return Models(
        risk[1] if risk and isinstance(risk[1], RiskModel) else shipped.risk,
        types[1] if types and isinstance(types[1], TypeModel) else shipped.types,
    )


def change_settings(settings: Settings, clinic: Clinic | None) -> None:
    """Anyone may until there is a clinic record; from then on an administrator, and it is audited.

    The one exception is the first answer to whether this is an oncology centre. ADNEX needs it,
    and an exam cannot wait for an administrator.
    """
    try:
        before = load_settings()
    except Refusal:  # saving is how a damaged file is mended
        before = None
    first_answer = before == replace(settings, oncology_centre=None)
    if clinic is None:
        if record_exists() and not first_answer:
            raise Refusal(f"Sign in as an administrator to {_CHANGE_SETTINGS}.")
        save_settings(settings)
        return
    with clinic._account.writing("" if first_answer else _CHANGE_SETTINGS) as db:
        clinic._account.note(db, "settings changed", _differences(before or Settings(), settings))
        save_settings(settings)


def _differences(before: Settings, after: Settings) -> str:
    old, new = before.by_name(), after.by_name()
    return "; ".join(
        "logo" if name == "logo" else f"{name} from {old[name]!r} to {value!r}"
        for name, value in new.items()
        if value != old[name]
    )
