import re
from pathlib import Path

from ovarian_desktop.locations import DOCS


def test_each_use_error_names_tests_that_exist():
    sources = (
        path.read_text(encoding="utf-8") for path in Path(__file__).parent.rglob("test_*.py")
    )
    defined = {name for source in sources for name in re.findall(r"^def (test_\w+)", source, re.M)}
    errors = (DOCS / "use-errors.md").read_text(encoding="utf-8").split("\n## ")[1:]
    named = [re.findall(r"`(test_\w+)`", error) for error in errors]
    assert len(named) == 8
    assert all(named)
    assert set().union(*named) - defined == set()
