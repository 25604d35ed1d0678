import json
import sys
from pathlib import Path

import numpy as np
import PySide6
import pytest
import python_calamine
import sqlcipher3
from PIL import Image

from ovarian_desktop import locations


@pytest.fixture
def notices(script):
    module = script("bundle/notices")
    module._owners.cache_clear()
    yield module
    module._owners.cache_clear()


def test_notices_hold_the_licences_that_wheels_leave_out(notices):
    modules = (np, PySide6, sqlcipher3, python_calamine, json, locations)
    text = notices.notices([Path(each.__file__) for each in modules], complete=True)
    for expected in ("NumPy Developers", "GNU LESSER", "ZETETIC", "PYTHON SOFTWARE", "quick-xml"):
        assert expected in text
    assert "scikit-learn" not in text


def test_a_library_of_unknown_origin_or_without_its_notice_stops_the_build(
    notices, tmp_path, monkeypatch
):
    (tmp_path / "conda-meta").mkdir()
    (licences := tmp_path / "unpacked/info/licenses").mkdir(parents=True)
    (licences / "COPYING").write_text("The terms of libffi")
    record = {"name": "libffi", "version": "3", "files": ["ffi-8.dll"]}
    record["extracted_package_dir"] = str(tmp_path / "unpacked")
    (tmp_path / "conda-meta/libffi.json").write_text(json.dumps(record))
    (wheel := tmp_path / "toolkit-1.dist-info").mkdir()
    (wheel / "METADATA").write_text("Name: toolkit\nVersion: 1")
    (wheel / "LICENSE").write_text("The terms of the toolkit alone")
    strangers = ["toolkit/opengl32sw.dll", "toolkit/libscipy_openblas.dll"]
    (wheel / "RECORD").write_text("\n".join([*strangers, f"{wheel.name}/LICENSE"]))
    (tmp_path / "toolkit").mkdir()
    for name in strangers:
        (tmp_path / name).touch()
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    monkeypatch.setattr(sys, "path", [str(tmp_path)])

    assert "The terms of libffi" in notices.notices([tmp_path / "ffi-8.dll"], complete=True)
    for name in (*strangers, "stray.dll"):
        with pytest.raises(SystemExit, match=Path(name).name):
            notices.notices([tmp_path / name], complete=True)


def test_the_icon_has_small_and_large_sizes(script, tmp_path):
    script("bundle/branding").write_icon(tmp_path / "icon.ico")
    with Image.open(tmp_path / "icon.ico") as icon:
        assert {(16, 16), (48, 48), (256, 256)} <= icon.info["sizes"]
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((128, 128))[3] == 255


def test_the_installer_shares_the_folder_that_the_program_uses(notices, monkeypatch):
    definition = Path(notices.__file__).with_name("installer.nsi").read_text(encoding="utf-8")
    monkeypatch.delenv("OVARIAN_HOME")
    assert f'!define DATA "$APPDATA\\{locations.data_folder().name}"' in definition


def test_a_cached_tool_is_made_again_only_if_it_changed_or_was_cut_off(
    script, tmp_path, monkeypatch
):
    cache, made = script("build_cache"), []
    monkeypatch.setattr(cache, "CACHE", tmp_path / "cache")

    def make(folder):
        folder.mkdir()
        made.append(folder)

    def fail(folder):
        folder.mkdir()
        raise KeyboardInterrupt

    for recipe, times in (("a", 1), ("a", 1), ("b", 2)):
        cache.cached("tool", recipe, make)
        assert len(made) == times
    with pytest.raises(KeyboardInterrupt):
        cache.cached("tool", "c", fail)
    cache.cached("tool", "b", make)
    assert len(made) == 3
