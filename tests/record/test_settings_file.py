import json
from dataclasses import asdict

import pytest

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.record.settings import settings_from


def test_what_was_written_is_read_back():
    settings = Settings(clinic_name="Ünï", thresholds=Thresholds(prevalence=0.1, cost_ratio=4))
    assert settings_from(json.dumps(asdict(settings)).encode()) == settings


@pytest.mark.parametrize(
    "content",
    [
        b"[]",
        b"\xff",
        b'{"format": 3}',
        b'{"unknown": 1}',
        b'{"oncology_centre": "no"}',
        b'{"idle_minutes": true}',
        b'{"idle_minutes": 0}',
        b'{"thresholds": null}',
        b'{"thresholds": {"prevalence": 30}}',
        b'{"thresholds": {"level": NaN}}',
        b'{"thresholds": {"level": null}}',
    ],
)
def test_anything_else_is_refused(content):
    with pytest.raises(ValueError):
        settings_from(content)
