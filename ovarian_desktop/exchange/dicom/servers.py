"""The servers that an administrator has entered, and how each is reached."""

import re
from dataclasses import dataclass
from typing import Self

from ovarian_desktop.refusal import Refusal

OWN_TITLE = "OVARIAN"
TIMEOUT_SECONDS = 15
CHARACTER_SETS = {
    "ISO_IR 192": "UTF-8",
    "ISO_IR 100": "Western European",
    "ISO_IR 101": "Central European",
    "ISO_IR 144": "Cyrillic",
    "ISO_IR 126": "Greek",
    "ISO_IR 148": "Turkish",
    "ISO_IR 127": "Arabic",
    "ISO_IR 138": "Hebrew",
    "ISO_IR 166": "Thai",
    "GB18030": "Chinese",
    "\\ISO 2022 IR 87": "Japanese",
    "\\ISO 2022 IR 149": "Korean",
}
_TITLE = re.compile(r"[ -\[\]-~]{1,16}")
_ADDRESS = re.compile(r"(.+)@\[?([\w.:-]+?)\]?:([0-9]{1,5})")


@dataclass(frozen=True)
class Tls:
    """Paths of PEM files."""

    authority: str = ""
    """Who signed the server's certificate. Without it, those that the system trusts."""
    certificate: str = ""
    """This workstation's, with its key, for a server that asks for one."""


@dataclass(frozen=True)
class Server:
    title: str
    host: str
    port: int
    own_title: str = OWN_TITLE
    tls: Tls | None = None
    character_set: str = ""
    """That of answers which name none."""
    timeout: float = TIMEOUT_SECONDS
    """The longest silence, in seconds."""

    def __post_init__(self) -> None:
        for title in (self.title, self.own_title):
            require_title(title)
        if not 0 < self.port < 65536:
            raise Refusal(f"A port is from 1 to 65535, not {self.port}.")
        if not 0 < self.timeout <= 300:
            raise Refusal("The time-out is above 0 and at most 300 seconds.")
        if self.character_set not in ("", *CHARACTER_SETS):
            raise Refusal(f"The character set is one of: {', '.join(CHARACTER_SETS)}.")

    @classmethod
    def at(
        cls,
        address: str,
        own_title: str = OWN_TITLE,
        tls: Tls | None = None,
        character_set: str = "",
        timeout: float = TIMEOUT_SECONDS,
    ) -> Self:
        if not (parts := _ADDRESS.fullmatch(address.strip())):
            raise Refusal(f"Write the server as TITLE@HOST:PORT, not as “{address}”.")
        title, host, port = parts.groups()
        return cls(title.strip(), host, int(port), own_title.strip(), tls, character_set, timeout)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.title}@{host}:{self.port}"


def require_title(title: str) -> None:
    if not (title.strip() and _TITLE.fullmatch(title)):
        raise Refusal(f"“{title}” is no AE title: that is 1 to 16 ASCII characters, without \\.")


@dataclass(frozen=True)
class Servers:
    """Nothing is connected until one is entered."""

    worklist: Server | None = None
    pacs: Server | None = None
    station: str = ""
    """The scanner's title, if the worklist is to show its appointments only."""
    send_reports: bool = False

    def __post_init__(self) -> None:
        if self.station:
            require_title(self.station)
