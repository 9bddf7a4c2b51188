import io
import subprocess
import tarfile

import pytest

from tests.manual.pages import ROOT

FIRST_RELEASE = "3810e66"


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    """A checkout of the first release, whose studies and manual must keep working."""
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this copy of the project lacks the history of the first release")
    folder = tmp_path_factory.mktemp("first_release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="tar")
    return folder
