import pytest
from pydantic import BaseModel

from docs.generate import PAGES, tables_page
from tagspread.dictionary import declared_tables
from tagspread.settings import Settings
from tests.manual.pages import ROOT


@pytest.mark.parametrize("name", PAGES)
def test_generated_page_is_current(name):
    stored = (ROOT / "docs" / name).read_text(encoding="utf-8")
    assert stored == PAGES[name](), "run `python -m docs.generate`"


def test_every_table_and_column_is_described_in_the_dictionary():
    page = tables_page()
    for table in declared_tables().values():
        assert f"## {table.name}\n" in page
        for described in (table, *table.columns):
            assert described.description.strip(), f"{table.name}: {described.name}"


def undescribed(model):
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield from undescribed(type(field.default))
        elif not field.description:
            yield name


def test_every_setting_is_described():
    assert not list(undescribed(Settings))
