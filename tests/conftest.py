import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own data folder, so none can touch a real clinic's."""
    folder = tmp_path / "home"
    monkeypatch.setenv("OVARIAN_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data and reference values, which is not part of the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the outside data in ../shared, which is not part of the project")
    return SHARED


@pytest.fixture
def cheap_passwords(monkeypatch):
    """The cheapest password hash. Each slot records its own cost, so nothing else differs."""
    monkeypatch.setattr("ovarian_desktop.record.keys.PASSES", 1)
    monkeypatch.setattr("ovarian_desktop.record.keys.MEMORY", 8192)


@pytest.fixture
def clinic(cheap_passwords):
    """A new record, with "admin" signed in. The password is "admin password"."""
    from ovarian_desktop.record.clinic import Clinic

    with Clinic.create("admin", "admin password")[0] as signed_in:
        yield signed_in
