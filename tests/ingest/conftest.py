from functools import partial

import pytest

from tests.ingest.studies import run_ingest


@pytest.fixture
def ingest(tmp_path):
    """Reads files in `tmp_path`, which is also the study's folder."""
    return partial(run_ingest, tmp_path)


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes under `tmp_path`, and returns the name."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save
