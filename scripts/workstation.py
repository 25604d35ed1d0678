"""A built program, run as a clinic would run it: with no Python and no library on the PATH."""

import csv
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop import active_title, running


def require(condition: object, failure: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {failure}")


def wait_for(condition: Callable[[], object], failure: Callable[[], str]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        require(time.monotonic() < deadline, failure())
        time.sleep(0.2)


def await_window(title: str) -> None:
    wait_for(
        lambda: title.casefold() in active_title().casefold(),
        lambda: f"the active window is {active_title()!r}, and not {title!r}",
    )
    time.sleep(1)  # It takes the keyboard a moment after it is shown.


class Workstation:
    """The program's folder, and an empty one to work in. By default that holds the data too."""

    def __init__(self, program: Path, folder: Path, *, real_data: Path | None = None) -> None:
        self.program, self.folder, self.data = program, folder, real_data or folder / "data"
        self._own = {} if real_data else {"OVARIAN_HOME": str(self.data)}

    def _environment(self) -> dict[str, str]:
        kept = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "DISPLAY")
        emptied = ("HOME", "USERPROFILE", "LOCALAPPDATA", "TEMP", "PATH")
        return {
            **{name: os.environ[name] for name in kept if name in os.environ},
            **dict.fromkeys(emptied, str(self.folder)),
            "LANG": "C.UTF-8",
            **self._own,
        }

    def ovarian(self, arguments: str, typed: str = "") -> str:
        print(f"ovarian {arguments}", flush=True)
        result = subprocess.run(
            [self.program / "ovarian", *arguments.split()],
            input=typed,
            cwd=self.folder,
            env=self._environment(),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=900,
        )
        require(result.returncode == 0, f"ovarian {arguments}\n{result.stdout}{result.stderr}")
        return result.stdout

    def table(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    @contextmanager
    def window(self) -> Iterator[None]:
        """The window is open, and has the keyboard. It must log no error."""
        print("ovarian-desktop", flush=True)
        log, command = self.data / "errors.log", [str(self.program / "ovarian-desktop")]
        try:
            with running(command, cwd=self.folder, env=self._environment()):
                await_window("Ovarian Desktop")
                yield
        finally:
            require(not log.exists(), log.read_text("utf-8") if log.exists() else "")
