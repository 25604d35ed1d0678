"""What Debian and Ubuntu leave out, and Qt's wheel or a virtual environment needs."""

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Libraries that these depend on are left to apt.
QT_LIBRARIES = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
FONTS = Path("/usr/share/fonts")


def install_system_packages() -> None:
    """Install what is missing if that takes no password, and otherwise print the command."""
    if sys.platform == "linux" and shutil.which("apt-get"):
        packages = missing_packages()
        if packages and not _install(packages, as_root=os.geteuid() == 0):
            print(
                "Some system packages are missing. If the next step fails, install them with:\n"
                f"    sudo apt-get update && sudo apt-get install -y {' '.join(packages)}",
                file=sys.stderr,
            )


def require_programs(packages_of: dict[str, str]) -> None:
    """Install Debian's packages for each of these programs that is missing, or stop."""
    missing = " ".join(each for name, each in packages_of.items() if not shutil.which(name))
    if missing and not _install(missing.split(), as_root=os.geteuid() == 0):
        sys.exit(f"This needs Debian's packages. Run: sudo apt-get install {missing}")


def missing_packages() -> list[str]:
    packages = [package for library, package in QT_LIBRARIES.items() if not _loads(library)]
    if not any(FONTS.rglob("*.[ot]tf")):
        packages.append("fonts-dejavu-core")
    if not importlib.util.find_spec("ensurepip"):
        packages.append(f"python3.{sys.version_info.minor}-venv")
    return packages


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def apt_get(as_root: bool) -> list[str]:
    """The command that asks no question. It is empty if there is no way to be root."""
    if not (as_root or shutil.which("sudo")):
        return []
    sudo = [] if as_root else ["sudo", "--non-interactive"]
    return [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]


def _install(packages: list[str], as_root: bool) -> bool:
    if not (apt := apt_get(as_root)):
        return False
    print("Installing system packages:", *packages, flush=True)
    subprocess.call([*apt, "update"])  # One unreachable source fails this, yet does no harm.
    install = [*apt, "install", "-y", "--no-install-recommends", *packages]
    return subprocess.call(install, stdout=subprocess.DEVNULL) == 0
