from base64 import b64decode

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog

from ovarian_desktop.assessment.settings import LARGEST_LOGO
from ovarian_desktop.locations import RESOURCES
from ovarian_desktop.record.settings import load_settings
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.report.logo import read_logo
from ovarian_desktop.ui.settings_dialog import SettingsDialog
from tests.ui.user import click, opened, press


def test_the_letterhead_and_logo_are_set_without_a_record(window, qtbot, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (RESOURCES / "icon.svg", ""))
    press("{Ctrl+,}")
    dialog = opened(qtbot, window, SettingsDialog)
    dialog.questions["letterhead"].control.setFocus()
    press("1 Example Road\nExampleton")
    click(dialog.logo.choose)
    click(dialog.ok)
    report = window.session.report()
    assert report.letterhead == ["1 Example Road", "Exampleton"]
    assert report.pictures == {"logo": b64decode(load_settings().logo)}
    assert QImage.fromData(report.pictures["logo"]).height() == 252


def test_even_noise_is_brought_within_the_limit(qapp, tmp_path):
    noise = np.random.default_rng(0).bytes(900 * 270 * 3)
    QImage(noise, 900, 270, QImage.Format.Format_RGB888).save(str(tmp_path / "logo.bmp"))
    logo = read_logo(tmp_path / "logo.bmp")
    assert len(logo) <= LARGEST_LOGO
    assert QImage.fromData(logo).width() == 840


@pytest.mark.parametrize(("size", "cause"), [(10, "cannot be read"), (10_000_001, "too large")])
def test_another_file_is_refused(qapp, tmp_path, size, cause):
    (tmp_path / "logo.png").write_bytes(bytes(size))
    with pytest.raises(Refusal, match=cause):
        read_logo(tmp_path / "logo.png")
