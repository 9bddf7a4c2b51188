"""Input that a study has read cannot vanish from its results unnoticed."""

import gzip
import shutil

import pytest

from tagspread import open_study
from tagspread.assets.ingest import ingest
from tagspread.assets.provenance import Provenance
from tagspread.provenance.losses import LostInputError
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.store import Store
from tagspread.warehouse.writer import open_writer
from tests.pipeline.collector import write_study


def read(root):
    """Read the input files, and give the number of posts that the study then has."""
    with open_writer(Store.at(root), [ingest], Progress(), Provenance()) as writer:
        writer.build(ingest, "run")
        writer.publish("run")
    return open_study(root).table("posts").num_rows


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Two days of posts in one folder, and a third on another drive."""
    root = write_study(tmp_path_factory.mktemp("original"))
    (root / "drive").mkdir()
    (root / "posts" / "day2.csv").rename(root / "drive" / "day2.csv")
    edit(root / "study.toml", '["posts"]', '["posts/**/*.csv*", "drive"]')
    assert read(root) == 900
    return root


@pytest.fixture
def study(original, tmp_path):
    return shutil.copytree(original, tmp_path / "study", symlinks=True)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def keep_lines(path, count):
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:count]))


def test_emptied_folder_stops_the_run_until_the_loss_is_accepted(study, tagspread):
    (study / "drive" / "day2.csv").unlink()
    said = tagspread("run", study, "--until", "posts", code=2).stderr
    assert "drive/day2.csv is missing" in said
    assert "--accept-loss" in said
    with pytest.raises(LostInputError):
        read(study)
    assert open_study(study).table("posts").num_rows == 900
    tagspread("run", study, "--until", "posts", "--accept-loss")
    assert read(study) == 600


@pytest.mark.parametrize(("file", "had"), [("posts/day0.csv", 300), ("follows.csv", 560)])
def test_truncated_file_stops_the_run(study, file, had):
    keep_lines(study / file, 101)
    with pytest.raises(LostInputError, match=f"{file} has 100 of its {had} records"):
        read(study)


def test_renamed_grown_and_compressed_files_are_no_loss(study):
    (study / "drive" / "day2.csv").rename(study / "drive" / "tuesday.csv")
    first = study / "posts" / "day0.csv"
    grown = first.read_bytes() + b"99999,u1,2021-05-01T12:00:00,one more\n"
    first.with_suffix(".csv.gz").write_bytes(gzip.compress(grown))
    first.unlink()
    assert read(study) == 901


def test_path_taken_out_of_the_settings_is_dropped_on_purpose(study):
    edit(study / "study.toml", ', "drive"', "")
    assert read(study) == 600
