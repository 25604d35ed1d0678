import pytest


@pytest.fixture
def saved(tmp_path):
    """Saves lines of text as a file."""

    def save(*lines, encoding="utf-8", name="cases.csv"):
        path = tmp_path / name
        path.write_bytes("\n".join(lines).encode(encoding))
        return path

    return save
