from dataclasses import replace

from ovarian_desktop.reports.exam import selftest
from ovarian_desktop.scores import lr2
from ovarian_desktop.scores.registry import SCORES


def failures():
    return [check for check in selftest.run_selftest() if not check.passed]


def test_the_program_passes_its_own_test():
    assert len(selftest.run_selftest()) == 8
    assert failures() == []


def test_a_wrong_score_is_caught(monkeypatch):
    wrong = replace(SCORES["lr2"], compute=lambda findings: lr2.lr2(findings) + 0.001)
    monkeypatch.setitem(SCORES, "lr2", wrong)
    assert "lr2_risk is" in failures()[0].detail


def test_a_damaged_model_is_caught(monkeypatch, tmp_path):
    (tmp_path / "broken").write_bytes(b"PK")
    monkeypatch.setattr(selftest, "shipped_path", lambda name: tmp_path / "broken")
    assert "damaged" in failures()[0].detail
