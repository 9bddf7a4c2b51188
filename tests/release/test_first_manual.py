"""What the first release's manual shows still works."""

import re

import pytest

from tagspread.dictionary import declared_tables
from tagspread.settings import Settings
from tagspread.warehouse.currency import flattened
from tests.manual import test_examples
from tests.manual.pages import ROOT
from tests.manual.test_examples import RUN, examples, run_examples

TOPICS = (
    "answers cookbook forest inputs methods operations python ranking replication sharing tutorial"
)
PAGES = ["README.md", *(f"docs/{topic}.md" for topic in TOPICS.split())]


def new_since(page, today):
    """The page's examples up to the last one that today's manual no longer runs in its place."""
    old = [block for block in examples(page) if block.language in RUN or block.note]
    kept = {block.text for block in examples(today)} if today.exists() else set()
    dropped = [block for block in old if block.text not in kept]
    return old[: old.index(dropped[-1]) + 1] if dropped else []


@pytest.mark.parametrize("name", PAGES)
def test_examples_still_run(name, first_release, request, tmp_path, monkeypatch):
    page = first_release / name
    test_examples.test_no_block_goes_untried_and_settings_are_valid(page, tmp_path)
    test_examples.test_commands_and_options_exist(page)
    (tmp_path / "study.toml").unlink(missing_ok=True)
    if chosen := new_since(page, ROOT / name):
        run_examples(page, chosen, request.getfixturevalue("demo_study"), tmp_path, monkeypatch)


def listed(page, heading):
    """The names in the first column of the tables on a reference page, under their headings."""
    parts = re.split(heading, page.read_text(encoding="utf-8"))
    return {
        (title, name)
        for title, text in zip(["", *parts[1::2]], parts[::2], strict=True)
        for name in re.findall(r"(?m)^\| `(\w+)`", text)
    }


def test_every_table_and_column_is_still_there(first_release):
    old = listed(first_release / "docs" / "tables.md", r"(?m)^## (\w+)$")
    today = {(t.name, column.name) for t in declared_tables().values() for column in t.columns}
    assert ("topics", "verdict") in old
    assert old - today == set()


def test_every_setting_is_still_there(first_release):
    old = listed(first_release / "docs" / "settings.md", r"(?m)^## \[([\w.]+)\]$")
    names = {f"{section}.{name}".lstrip(".") for section, name in old}
    assert "windows.days" in names
    assert names - dict(flattened(Settings().model_dump())).keys() == set()
