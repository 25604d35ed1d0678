"""Build dist/ovarian-desktop-VERSION-setup.exe and try it: on Windows, or on Debian under Wine."""

import os
import re
import runpy
import shutil
import sys
from pathlib import Path

from build_bundle import BUNDLE
from build_cache import call
from environment import ROOT
from system_packages import require_programs
from windows_python import windows_python

VERSION = runpy.run_path(str(ROOT / "ovarian_desktop" / "__init__.py"))["__version__"]
SETUP = ROOT / "dist" / f"ovarian-desktop-{VERSION}-setup.exe"
MOST_MEGABYTES = 110


def find_nsis() -> str:
    if sys.platform != "win32":
        require_programs({"makensis": "nsis"})
        return "makensis"
    usual = Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    if not (shutil.which("makensis") or usual.exists()):
        if not shutil.which("winget"):
            sys.exit("Install NSIS 3.08 or later.")
        call("winget", "install", "--exact", "--id", "NSIS.NSIS")
    return shutil.which("makensis") or str(usual)


def compile_installer(nsis: str, output: Path) -> None:
    print("Compressing the installer. This takes a few minutes.", flush=True)
    defined = {
        "VERSION": VERSION,
        "NUMBERS": ".".join([*re.findall(r"\d+", VERSION)[:3], "0"]),
        "BUNDLE": BUNDLE,
        "KILOBYTES": sum(file.stat().st_size for file in BUNDLE.rglob("*")) // 1024,
        "ICON": ROOT / "build" / "ovarian-desktop" / "icon.ico",
        "OUTPUT": output,
    }
    definitions = (f"-D{name}={value}" for name, value in defined.items())
    call(nsis, "-V2", "-WX", *definitions, ROOT / "scripts" / "bundle" / "installer.nsi")


def main() -> None:
    nsis = find_nsis()
    # Only an installer that has passed gets its name.
    untried = ROOT / "build" / "untried-setup.exe"
    SETUP.unlink(missing_ok=True)
    with windows_python() as python:
        if python("scripts/build_bundle.py"):
            sys.exit("No installer was made.")
        compile_installer(nsis, untried)
        megabytes = untried.stat().st_size / 1e6
        if megabytes >= MOST_MEGABYTES:
            sys.exit(f"{untried} has {megabytes:.0f} MB, and must stay under {MOST_MEGABYTES}.")
        if python("scripts/try_installer.py", untried):
            sys.exit(f"{untried} did not pass its trial.")
    untried.replace(SETUP)
    print(f"Built and tried {SETUP} ({megabytes:.0f} MB)")


if __name__ == "__main__":
    main()
