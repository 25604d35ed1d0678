# One folder with two programs that share their libraries. Run by scripts/build_bundle.py.

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from ovarian_desktop.locations import DOCS, RESOURCES, TRAINED_MODELS

sys.path.insert(0, SPECPATH)
from branding import version_resource, write_icon
from notices import notices

PROGRAMS = {"ovarian-desktop": "open_window", "ovarian": "run_command"}

icon = Path(workpath, "icon.ico")
write_icon(icon)

analysis = Analysis(
    [f"{script}.py" for script in PROGRAMS.values()],
    hiddenimports=collect_submodules("ovarian_desktop") + collect_submodules("chardet"),
    datas=[
        *collect_data_files("ovarian_desktop"),
        *collect_data_files("chardet"),
        (RESOURCES, "ovarian_desktop/resources"),
        (DOCS, "ovarian_desktop/docs"),
        # Only these: any other model in the folder could hold real patients' rows.
        (TRAINED_MODELS / "demo-*.ovmodel", "ovarian_desktop/trained_models"),
    ],
    # Libraries import these if they find them, and .venv may hold the test tools.
    excludes=["_pytest", "hypothesis", "mypy", "pytest", "readline", "setuptools", "tkinter"],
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


folder = COLLECT(
    *(program(name, script) for name, script in PROGRAMS.items()),
    analysis.binaries,
    analysis.datas,
    name="ovarian-desktop",
)
included = ["PyInstaller", *(name for name, _, _ in analysis.pure)]
included += [Path(name).parts[0] for name, _, kind in analysis.binaries if kind == "EXTENSION"]
Path(folder.name, "NOTICES.txt").write_text(notices(included), encoding="utf-8")
