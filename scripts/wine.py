"""A stand-in for Windows 10 on Debian 12: Wine 8, with what it lacks for Python and Qt.

Every such addition is in Wine's own folder, the prefix. None can reach the bundle.
"""

import importlib.util
import os
import re
import shutil
import struct
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from build_cache import CACHE, cached, call, conda_packages
from desktop import X_PROGRAMS, screen
from environment import PINS, ROOT
from system_packages import require_programs

# Not `wine`, a wrapper that asks for 32-bit Wine at every start.
WINE, SERVER = "/usr/lib/wine/wine64", "/usr/lib/wine/wineserver64"
LINKER, OBJDUMP = "x86_64-w64-mingw32-ld", "x86_64-w64-mingw32-objdump"
PREFIX = CACHE / "wine"
SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
ICU = 78


def path(file: Path) -> str:
    return "Z:" + str(file.absolute()).replace("/", "\\")


def run(*command: str) -> int:
    # Through a pipe: Windows Python cannot start on some files and terminals that Wine hands it.
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([WINE, *command], cwd=ROOT, **pipes) as process:  # type: ignore[call-overload]
        for line in process.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
    return int(process.returncode)


@contextmanager
def session(python_home: Path, python_version: str) -> Iterator[None]:
    """Inside it, `run` starts Windows programs. Any that still run at its end are stopped."""
    require_programs({
        WINE: "wine wine64 fonts-wine", LINKER: "binutils-mingw-w64-x86-64", **X_PROGRAMS,
        **({} if importlib.util.find_spec("pip") else {"pip3": "python3-pip"}),
    })  # fmt: skip
    pins = PINS.read_text(encoding="utf-8")
    wheels = cached("wheels", python_version + pins, lambda to: _wheels(to, python_version, pins))
    os.environ.update(
        WINEPREFIX=str(PREFIX),
        WINEDEBUG="-all",
        # No downloads, no entries in this system's menus, and no polling for game controllers.
        WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winebus.sys=d",
        WINEQT_QPA_FONTDIR=r"C:\windows\Fonts",  # Wine passes on QT_* only under this prefix
        LANG="C.UTF-8",
        PYTHONUNBUFFERED="1",
        PIP_NO_INDEX="1",
        PIP_FIND_LINKS=wheels.as_uri().replace("///", "///Z:/"),
    )
    [qt] = wheels.glob("pyside6_essentials-*.whl")
    recipe = qt.name + Path(__file__).read_text(encoding="utf-8")
    with _alone(), screen():
        try:
            subprocess.call([SERVER, "--kill"])  # one that a killed build left running
            cached(PREFIX.name, recipe, lambda _: _make_prefix(python_home, qt))
            # Started here, or Wine's services would hold open the pipe of the first `run`.
            call(SERVER, "--persistent")
            _quietly("wineboot")
            yield
        finally:
            subprocess.call([SERVER, "--kill"])


@contextmanager
def _alone() -> Iterator[None]:
    """Waits for any other build to finish with the prefix."""
    import fcntl  # which Windows lacks

    with (CACHE / "wine.lock").open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _wheels(folder: Path, python_version: str, pins: str) -> None:
    """Fetched by this system's pip, which knows its proxy and its certificates."""
    # pip would read each pin's condition for Linux.
    wanted = [pin.partition(" ;")[0] for pin in pins.splitlines()[1:] if "darwin" not in pin]
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    download += ["--only-binary=:all:", f"--dest={folder}", "--platform=win_amd64"]
    download += [f"--python-version={python_version}"]
    call(*download, "--no-deps", *wanted)
    call(*download, "hatchling", "editables")


def _quietly(*command: str) -> None:
    subprocess.run(
        [WINE, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
    )


def _register(key: str, name: str, value: str, kind: str = "REG_SZ") -> None:
    _quietly("reg", "add", key, "/v", name, "/t", kind, "/d", value, "/f")


def _make_prefix(python_home: Path, qt_wheel: Path) -> None:
    _quietly("wineboot", "--init")
    _quietly("winecfg", "-v", "win10")
    _register(r"HKCU\Software\Wine\WineDbg", "ShowCrashDialog", "0", "REG_DWORD")
    _add_font()
    # Wine's own C runtime lacks complex numbers, and numpy aborts.
    _register(r"HKCU\Software\Wine\DllOverrides", "ucrtbase", "native,builtin")
    call(SERVER, "--wait")
    (SYSTEM / "ucrtbase.dll").unlink()
    shutil.copy(python_home / "ucrtbase.dll", SYSTEM)
    # Libraries written in Rust take their random numbers from here.
    _forward("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    _add_icu(qt_wheel)
    # With a colour profile, Qt calls a function that Wine lacks, and no window opens.
    for profile in SYSTEM.glob("spool/drivers/color/*.icm"):
        profile.unlink()


def _forward(library: str, functions: dict[str, str]) -> None:
    """Make a DLL that only passes each call on to another."""
    definition = PREFIX / f"{library}.def"
    exports = "".join(f"{name} = {target}\n" for name, target in functions.items())
    definition.write_text(f"LIBRARY {library}.dll\nEXPORTS\n{exports}", encoding="utf-8")
    call(LINKER, "--shared", "-e", "0", "-o", SYSTEM / f"{library}.dll", definition)


def _add_icu(qt_wheel: Path) -> None:
    """Qt uses the ICU of Windows, whose functions have no version in their names."""
    libraries = conda_packages("icu", "--no-deps", f"icu={ICU}") / "Library" / "bin"
    for name in ("icuuc", "icudt"):
        shutil.copy(libraries / f"{name}{ICU}.dll", SYSTEM)
    with zipfile.ZipFile(qt_wheel) as wheel:
        core = wheel.extract("PySide6/Qt6Core.dll", PREFIX)
    used = re.findall(r"\b(?i:ucnv)_\w+", subprocess.check_output([OBJDUMP, "-p", core], text=True))
    _forward("icuuc", {name: f"icuuc{ICU}.{name}_{ICU}" for name in used})


def _add_font() -> None:
    """Open Sans stands in for Segoe UI, and is a little wider. Qt would otherwise pick a serif."""
    call("apt-get", "-qq", "download", "fonts-open-sans", cwd=PREFIX)
    call("dpkg", "--extract", *PREFIX.glob("fonts-open-sans_*.deb"), PREFIX / "font")
    fonts = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\Fonts"
    for face in ("Regular", "Bold", "Semibold", "Italic"):
        [file] = (PREFIX / "font").rglob(f"OpenSans-{face}.ttf")
        shutil.copy(file, SYSTEM.parent / "Fonts")
        _register(fonts, f"Open Sans {face} (TrueType)", file.name)
    height, weight, character_set = -12, 400, 1
    name = "Open Sans".encode("utf-16-le")
    logfont = struct.pack("<i12xi3xB4x64s", height, weight, character_set, name).hex()
    for part in ("MessageFont", "MenuFont", "StatusFont", "IconFont"):
        _register(r"HKCU\Control Panel\Desktop\WindowMetrics", part, logfont, "REG_BINARY")
