"""The files of the joint model that is under way, kept in the data folder between the rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from ovarian_desktop.locations import data_folder
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.joint import ledger
from ovarian_desktop.research.joint.consortium import Consortium, require_compatible
from ovarian_desktop.research.joint.files import SiteCheck, SiteSummary, read_site_files
from ovarian_desktop.research.joint.fitting import require_checks_of
from ovarian_desktop.saving import atomic_write, make_folder

JointStage = Literal["summarise", "await-summaries", "check", "await-checks", "fit"]


@dataclass(frozen=True)
class Rounds:
    partners: Sequence[str] = ()
    """The other sites, as the user calls them."""
    summaries: Sequence[SiteSummary] = ()
    checks: Sequence[SiteCheck] = ()
    own: SiteSummary | None = None

    @classmethod
    def load(cls) -> Self:
        summaries, checks = read_site_files(sorted(_folder().glob("*.json")))
        summaries.sort(key=lambda each: each.site.casefold())
        names = _folder() / "partners.txt"
        partners = names.read_text("utf-8", "replace").splitlines() if names.exists() else []
        issued = [each.summary for each in ledger.issued() if each.summary in summaries]
        return cls(partners, summaries, checks, issued[-1] if issued else None)

    @property
    def own_check(self) -> SiteCheck | None:
        return next((c for c in self.checks if self.own and c.site == self.own.site), None)

    @property
    def stage(self) -> JointStage:
        if self.own is None:
            return "summarise"
        if len(self.summaries) <= max(len(self.partners), 1):
            return "await-summaries"
        if self.own_check is None:
            return "check"
        return "await-checks" if self.awaited else "fit"

    @property
    def awaited(self) -> list[str]:
        """The sites whose file of this round has not come."""
        sites = [each.site for each in self.summaries]
        if len(sites) <= len(self.partners):
            return [
                name for name in self.partners if name.casefold() not in map(str.casefold, sites)
            ]
        return [site for site in sites if all(each.site != site for each in self.checks)]

    def adding(self, summaries: Sequence[SiteSummary], checks: Sequence[SiteCheck]) -> Self:
        """A site's new file replaces its last. Other summaries make every check out of date."""
        new = [each for each in summaries if each not in self.summaries]
        keys, sites = {each.site_key for each in new}, {each.site for each in checks}
        require_compatible(held := [*(s for s in self.summaries if s.site_key not in keys), *new])
        checks = [*(each for each in self.checks if not new and each.site not in sites), *checks]
        if checks:
            require_checks_of(Consortium.of(held), checks)
        return replace(self, summaries=held, checks=checks)

    def save(self) -> None:
        make_folder(_folder())
        files = {f"{each.checksum[:16]}.json": each for each in (*self.summaries, *self.checks)}
        for name, each in files.items():
            each.save(_folder() / name)
        with atomic_write(_folder() / "partners.txt") as file:
            file.write("\n".join(self.partners).encode())
        try:
            for path in _folder().glob("*.json"):
                if path.name not in files:
                    path.unlink()
        except OSError as error:
            raise Refusal(f"{error.filename} could not be removed: {error.strerror}.") from error


def _folder() -> Path:
    return data_folder() / "joint" / "rounds"
