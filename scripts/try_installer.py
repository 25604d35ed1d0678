"""Install, use, upgrade and uninstall the program, with the installer that is named.

It runs on Windows Python, with an administrator's rights. It uses the real folders, and so refuses
a machine that has the program or a clinic's data.
"""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
import winreg
from pathlib import Path

from build_bundle import BUNDLE, EXTRAS
from environment import enter
from try_bundle import try_everything
from workstation import Workstation, require, wait_for

assert sys.platform == "win32"

PROGRAM = Path(os.environ["PROGRAMFILES"], "Ovarian Desktop")
DATA = Path(os.environ["PROGRAMDATA"], "OvarianDesktop")
SHORTCUTS = (
    DATA.parent / "Microsoft/Windows/Start Menu/Programs/Ovarian Desktop.lnk",
    Path(os.environ["PUBLIC"], "Desktop", "Ovarian Desktop.lnk"),
)
KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\OvarianDesktop"


def is_listed() -> bool:
    """Whether Windows lists it among the installed programs."""
    try:
        winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, KEY).Close()
    except FileNotFoundError:
        return False
    return True


def contents(folder: Path) -> dict[Path, bytes]:
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder): file.read_bytes() for file in files}


def install(setup: Path) -> None:
    print(f"{setup.name} /S", flush=True)
    require(subprocess.call([setup, "/S"]) == 0, "the installer failed")
    installed = contents(PROGRAM)
    del installed[Path("uninstall.exe")]
    require(installed == contents(BUNDLE), f"{PROGRAM} does not hold exactly the bundle")
    require(is_listed() and all(map(Path.exists, SHORTCUTS)), "the program cannot be found")


def upgrade_over_the_first_release(setup: Path, pc: Workstation) -> None:
    from tests.record.examples import ADMIN, FIRST_FORMAT

    shutil.copytree(FIRST_FORMAT / "record", DATA / "record")
    (PROGRAM / "_internal" / "outdated.dll").touch()
    before = contents(DATA)
    install(setup)
    require(contents(DATA) == before, "the upgrade changed the clinic's data")
    user, password = ADMIN
    pc.ovarian(f"clinic export old.csv --user {user} --password-stdin", f"{password}\n")
    require(len(pc.table("old.csv")) == 14, "the first release's record has lost a case")
    with pc.window():
        require(subprocess.call([setup, "/S"]) == 2, "the installer ran over the open program")


def uninstall() -> None:
    print("uninstall.exe /S", flush=True)
    before = contents(DATA)
    subprocess.call([PROGRAM / "uninstall.exe", "/S"])  # It goes on in a copy of itself.
    wait_for(lambda: not PROGRAM.exists(), lambda: f"{PROGRAM} is still there")
    require(not (is_listed() or any(map(Path.exists, SHORTCUTS))), "the program is still listed")
    require(contents(DATA) == before, "uninstalling changed the clinic's data")


def main(setup: Path) -> None:
    require(ctypes.windll.shell32.IsUserAnAdmin(), "the trial needs an administrator's prompt")
    taken = DATA.exists() or PROGRAM.exists() or is_listed()
    require(not taken, f"the trial needs a machine without the program, and without {DATA}")
    try:
        install(setup)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            upgrade_over_the_first_release(
                setup, Workstation(PROGRAM, Path(scratch), real_data=DATA)
            )
            try_everything(Workstation(PROGRAM, Path(scratch)))
    finally:
        try:
            if PROGRAM.exists():
                uninstall()
        finally:
            shutil.rmtree(DATA, ignore_errors=True)


if __name__ == "__main__":
    enter(EXTRAS)
    main(Path(sys.argv[1]))
