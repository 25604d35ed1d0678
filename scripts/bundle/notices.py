"""The licence notices of a bundle, from the origin of each file in it.

A file comes from a wheel, from one of the conda packages that make up Python, or from this project.
"""

import json
import platform
import re
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
LICENCES = Path(__file__).with_name("licences")
_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|LICEN[CS]E|COPYING|NOTICE)")

# Packages that do not carry the licences of all that is compiled into them.
_QT = (
    "Qt and Qt for Python, copyright The Qt Company Ltd and others, are used unchanged under the "
    "GNU LGPL 3.0. Their libraries are separate files in _internal, and may be replaced. "
    "Source code: https://download.qt.io/official_releases/. "
    "Qt holds code of others, among it FreeType, HarfBuzz, libjpeg-turbo, libpng, MD4C, PCRE2 and "
    "zlib. The full list, with licences: https://doc.qt.io/qt-6/licenses-used-in-qt.html"
)
_ADDED = {
    "libsqlite": ("SQLite is in the public domain.",),
    "pyreadstat": (
        "On Windows it holds zlib (see libzlib) and GNU libiconv, copyright Free Software "
        "Foundation, under the GNU LGPL 2.1. Its libraries are separate files in _internal, and "
        "may be replaced. Source code: https://www.gnu.org/software/libiconv/",
        "LGPL-2.1.txt",
    ),
    "PySide6_Essentials": (_QT, "LGPL-3.0.txt", "GPL-3.0.txt"),
    "shiboken6": ("Part of Qt for Python: see PySide6_Essentials.",),
    "sqlcipher3": (
        "Holds SQLCipher, and OpenSSL (copyright The OpenSSL Project Authors, Apache 2.0).",
        "SQLCipher.txt",
        "Apache-2.0.txt",
    ),
}
# A DLL in a wheel is often another project's. Each needs words that show its notice to be there.
_WHEEL_LIBRARIES = {
    "*/libscipy_openblas*": "OpenBLAS",
    "*/msvcp140*": "Microsoft Visual C++",
    "*/vcomp140*": "Microsoft Visual C++",
    "*/vcruntime140*": "Microsoft Visual C++",
    "*/pyside6/plugins/*": "The Qt Company",
    "*/pyside6/pyside6*": "The Qt Company",
    "*/pyside6/qt6*": "The Qt Company",
    "*/shiboken6/shiboken6*": "The Qt Company",
}


@dataclass(frozen=True, eq=False)
class Package:
    name: str
    version: str
    licences: Callable[[], Iterable[str]]
    is_wheel: bool = False


def notices(sources: Iterable[Path], *, complete: bool) -> str:
    """The notices for these files. If `complete`, a file without one stops the build."""
    owners = {source: _owner(source) for source in map(Path.resolve, sources)}
    packages = sorted(set(filter(None, owners.values())), key=lambda each: each.name.casefold())
    sections = {f"{each.name} {each.version}": _licence(each) for each in packages}
    parts = [f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}\n" for title, text in sections.items()]
    text = "\n".join(["Ovarian Desktop includes this software.\n", *sections, "", *parts])
    lacking = [str(file) for file, owner in owners.items() if not _has_notice(file, owner, text)]
    if complete and lacking:
        raise SystemExit("\n".join([f"Leave these out, or add a notice in {__file__}:", *lacking]))
    return text


def _has_notice(file: Path, owner: Package | None, text: str) -> bool:
    if owner is None:
        return file.is_relative_to(PROJECT) and file.suffix.lower() not in (".dll", ".pyd")
    if owner.is_wheel and file.suffix.lower() == ".dll":
        name, known = file.as_posix().lower(), _WHEEL_LIBRARIES.items()
        return any(fnmatch(name, each) and words.lower() in text.lower() for each, words in known)
    return True


def _licence(package: Package) -> str:
    texts = list(package.licences())
    if package.name in _ADDED:
        statement, *added = _ADDED[package.name]
        texts += [statement, *((LICENCES / file).read_text(encoding="utf-8") for file in added)]
    if not texts:
        raise SystemExit(f"{package.name} carries no licence file. Add its notice in {__file__}.")
    return "\n\n".join(texts).replace("\r\n", "\n")


def _owner(file: Path) -> Package | None:
    in_python = file.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve())
    return _owners().get(file) or (_PYTHON if in_python else None)


@cache
def _owners() -> dict[Path, Package]:
    owners: dict[Path, Package] = {}
    home = Path(sys.base_prefix).resolve()
    for path in home.glob("conda-meta/*.json"):
        record = json.loads(path.read_bytes())
        package = Package(record["name"], record["version"], partial(_conda_licences, record))
        owners |= dict.fromkeys((home / file for file in record["files"]), package)
    for wheel in metadata.distributions():
        if wheel.name != "ovarian-desktop":
            folder = Path(str(wheel.locate_file(""))).resolve()
            package = Package(wheel.name, wheel.version, partial(_wheel_licences, wheel), True)
            owners |= dict.fromkeys((folder / file for file in wheel.files or ()), package)
    return owners


def _conda_licences(record: dict[str, Any]) -> Iterator[str]:
    # Under Wine this is a path of Linux, which starts at the root of Python's drive.
    unpacked = Path(sys.base_prefix, record["extracted_package_dir"])
    for file in sorted(unpacked.glob("info/licenses/**/*")):
        if file.is_file() and file.suffix.lower() not in (".docx", ".rtf"):
            yield file.read_bytes().decode(errors="replace")


def _wheel_licences(wheel: metadata.Distribution) -> Iterator[str]:
    for file in wheel.files or ():
        if _LICENCE_FILE.search(file.as_posix()):
            yield file.read_binary().decode(errors="replace")
        elif file.match("sboms/*.cyclonedx.json"):  # the Rust crates that are compiled in
            crates = json.loads(file.read_binary())["components"]
            yield "\n".join(["Built with:", *map(_crate, crates)])


def _crate(crate: dict[str, Any]) -> str:
    licences = ", ".join(each.get("expression", "") for each in crate.get("licenses", ()))
    return f"  {crate['name']} {crate['version']} ({licences}) {crate.get('author', '')}".rstrip()


def _python_licence() -> Iterator[str]:
    library = Path(sysconfig.get_path("stdlib"))
    places = (
        *library.glob("LICENSE.txt"),
        *library.parent.glob("LICENSE*.txt"),  # Windows
        Path("/usr/share/doc", library.name, "copyright"),  # Debian and Ubuntu
    )
    yield places[0].read_text(encoding="utf-8")


_PYTHON = Package("Python", platform.python_version(), _python_licence)
"""One that did not come from conda packages."""
