# One folder with two programs that share their libraries. Run by scripts/build_bundle.py.

import sys
from fnmatch import fnmatch
from pathlib import Path

import PyInstaller
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from ovarian_desktop.locations import DOCS, RESOURCES, TRAINED_MODELS

sys.path.insert(0, SPECPATH)
from branding import version_resource, write_icon
from notices import notices

PROGRAMS = {"ovarian-desktop": "open_window", "ovarian": "run_command"}
# Libraries import these if they find them, and the environment holds the test tools.
UNUSED_MODULES = [
    "_pytest", "hypothesis", "mypy", "pypdf", "pytest", "readline", "setuptools", "tkinter",
    "PIL._avif", "PySide6.QtNetwork",
]
UNUSED_FILES = [
    # Windows 10 has its own C runtime, and ignores a copy.
    "api-ms-win-*", "ucrtbase.dll",
    # Nothing is drawn with OpenGL, so Mesa is not needed. The program is in English.
    "pyside6/opengl32sw.dll", "pyside6/*translations/*",
    "pyside6/qt6network.dll", "pyside6/plugins/generic/*", "pyside6/plugins/platforms/qdirect2d.dll",
    *(f"pyside6/plugins/imageformats/q{kind}.dll" for kind in ("icns", "tga", "tiff", "wbmp", "webp")),
    "*/sample_data/*", "pydicom/data/charset_files/*", "sklearn/datasets/*",
    "*.lib", "*.pxd", "*.pyi", "*.pyx", "*.tp",
]

icon = Path(workpath, "icon.ico")
write_icon(icon)

analysis = Analysis(
    [f"{script}.py" for script in PROGRAMS.values()],
    hiddenimports=[
        name
        for imported_by_name in ("ovarian_desktop", "chardet", "pydicom.pixels")
        for name in collect_submodules(imported_by_name)
    ],
    datas=[
        *collect_data_files("ovarian_desktop"),
        *collect_data_files("chardet"),
        (RESOURCES, "ovarian_desktop/resources"),
        (DOCS, "ovarian_desktop/docs"),
        # Only these: any other model in the folder could be a clinic's own.
        (TRAINED_MODELS / "demo-*.ovmodel", "ovarian_desktop/trained_models"),
    ],
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
)
modules = PYZ(analysis.pure)


def program(name, script):
    others = set(PROGRAMS.values()) - {script}
    return EXE(
        modules,
        [entry for entry in analysis.scripts if entry[0] not in others],
        name=name,
        console=name == "ovarian",
        icon=str(icon) if sys.platform == "win32" else None,
        version=version_resource(name) if sys.platform == "win32" else None,
        exclude_binaries=True,
    )


def is_used(name):
    return not any(fnmatch(Path(name).as_posix().lower(), each) for each in UNUSED_FILES)


files = [entry for entry in (*analysis.binaries, *analysis.datas) if is_used(entry[0])]
# A namespace package has "-" for its source, and a link the name of its target.
sources = [Path(source) for _, source, _ in (*analysis.pure, *files) if Path(source).is_absolute()]
# Each program starts in PyInstaller's loader. A Linux bundle also takes the system's libraries.
text = notices([*sources, Path(PyInstaller.__file__)], complete=sys.platform == "win32")
folder = COLLECT(
    *(program(name, script) for name, script in PROGRAMS.items()), files, name="ovarian-desktop"
)
Path(folder.name, "NOTICES.txt").write_text(text, encoding="utf-8")
