"""The clone's virtual environment, .venv: made on first use, and kept in step with the pins."""

import sys

# This comes first, and the scripts keep to old syntax, so that any Python 3 gets this far.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Ovarian Desktop needs Python 3.11 or later, and this is {sys.version.split()[0]}.\n"
        "Install Python 3.13 from python.org, and run the same command with it."
    )

import hashlib
import os
import subprocess
import venv
from pathlib import Path

from system_packages import install_system_packages

ROOT = Path(__file__).resolve().parents[1]
VENV = Path(os.environ.get("OVARIAN_VENV") or ROOT / ".venv")
PINS = ROOT / "scripts" / "constraints.txt"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")


def program(name: str) -> Path:
    """A program that is installed in the environment."""
    return VENV / "Scripts" / f"{name}.exe" if os.name == "nt" else VENV / "bin" / name


def prepare(extra: str = "") -> None:
    """Install the project, with one of its extras if named, unless that is already done."""
    install_system_packages()
    if not (program("python").exists() and program("pip").exists()):
        _create()
    fingerprint, stamp = _fingerprint(), _stamp(extra)
    if not stamp.exists() or stamp.read_bytes() != fingerprint:
        _install(extra)
        # Written last, so that an interrupted installation is taken up again.
        for each in (stamp, _stamp("")):
            each.write_bytes(fingerprint)


def enter(extra: str) -> None:
    """Go on with this script inside the environment, where it can import the tests too."""
    if Path(sys.prefix).resolve() != VENV.resolve():
        prepare(extra)
        sys.exit(subprocess.call([program("python"), *sys.argv]))
    sys.path.append(str(ROOT))


def _create() -> None:
    print(f"Making the virtual environment {VENV}", flush=True)
    orphaned = not program("python").exists()  # The Python that made it has been removed.
    try:
        venv.create(VENV, clear=orphaned, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{VENV} could not be made: {error}")


def _stamp(extra: str) -> Path:
    return VENV / f"installed-{extra or 'program'}"


def _fingerprint() -> bytes:
    """What an installation depends on. It refers to the clone by path, so a move counts too."""
    parts = ((ROOT / "pyproject.toml").read_bytes(), PINS.read_bytes(), bytes(ROOT))
    return hashlib.sha256(b"\0".join(parts)).digest()


def _install(extra: str) -> None:
    print("Installing the dependencies. This happens once, and needs the internet.", flush=True)
    python, project = str(program("python")), f".[{extra}]" if extra else "."
    pip = [python, "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
    pip += ["--only-binary=:all:", "--no-compile", "--editable", project]
    if subprocess.call([*pip, "--constraint", str(PINS)], cwd=ROOT):
        # Some pins have no wheel for an older system, such as Debian 12 on Arm.
        print("The tested versions did not install. Trying others that fit here.", flush=True)
        if subprocess.call(pip, cwd=ROOT):
            sys.exit(
                "The dependencies could not be installed: see pip's messages above. They need "
                f"the internet and a 64-bit Python, {PYTHONS[0]} to {PYTHONS[-1]}. "
                "To change Python, delete .venv first."
            )
    # pip would compile on one core, and the libraries' own tests too.
    compile_all = ["-m", "compileall", "-qq", "-j0", "-x", r"[\\/]tests[\\/]"]
    subprocess.call([python, "-W", "ignore", *compile_all, VENV, ROOT / "ovarian_desktop"])
