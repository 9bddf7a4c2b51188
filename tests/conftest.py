import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """Real timelines, graphs and format samples, which platform terms keep out of the project."""
    beside = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("TAGSPREAD_REFERENCE_DATA", beside))
    if not folder.is_dir():
        pytest.skip(
            "the real reference data are absent; TAGSPREAD_REFERENCE_DATA names their folder"
        )
    return folder
