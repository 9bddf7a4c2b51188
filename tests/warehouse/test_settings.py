from contextlib import suppress

import dagster as dg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagspread.errors import InputError
from tagspread.settings import Settings
from tagspread.settings.file import TEMPLATE, read_settings, with_changes
from tagspread.settings.operations import ScheduleSettings


@pytest.fixture
def settings_file(tmp_path):
    return tmp_path / "study.toml"


def test_new_study_has_the_default_settings(settings_file):
    settings_file.write_text(TEMPLATE)
    assert read_settings(settings_file) == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[windows]\ndayz = 3", "no setting windows.dayz. Did you mean windows.days?"),
        ("[window]\ndays = 3", "Did you mean windows?"),
        ("[inputs]\nseed = 3", "Did you mean seed?"),
        ("Seed = 3", "Did you mean seed?"),
        ("[windows]\ndays = -1", "windows.days = -1 cannot be used"),
        ("[windows]\ndays = 1,5", "line 2"),
        ('[inputs]\nposts = ["C:\\Users\\x"]', "backslashes"),
        ('[schedule]\ncron = "daily"', "five fields"),
        ('[schedule]\ncron = "0 24 * * *"', "24 is no hour, which runs from 0 to 23"),
        ('[schedule]\ncron = "0 0 31 4 *"', "month 4 has no day 31"),
        ('[schedule]\ntime_zone = "Paris"', "no time zone"),
        ('[topics]\na = ["x"]\nb = ["#X"]', "#x is in both a and b"),
    ],
)
def test_mistake_is_one_line_that_names_file_and_cause(settings_file, text, message):
    settings_file.write_text(text)
    with pytest.raises(InputError) as error:
        read_settings(settings_file)
    assert message in str(error.value)
    assert "study.toml" in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_file_saved_on_windows_reads_the_same(settings_file, encoding):
    settings_file.write_text(
        '[topics]\n"#Grève" = ["#GRÈVES"]\n', encoding=encoding, newline="\r\n"
    )
    assert read_settings(settings_file).topics == {"grève": ["grève", "grèves"]}


def test_remembering_a_path_keeps_comments_and_adds_it_once(settings_file):
    settings_file.write_text('[inputs]\n# mine\nposts = ["a"]\n')
    changed = with_changes(settings_file, {"inputs.posts": ["b", "a", "b"]})
    assert changed == b'[inputs]\n# mine\nposts = ["a", "b"]\n'


ITEMS = "* */5 */0 0 1 05 7 12 23 24 30 31 60 1-5 5-1 1,15 2-8/2 3/4 L feb mon-fri sat-sun x -1"


@pytest.mark.parametrize("cron", ["0 3 * * *", "*/15 8-18 * * MON-FRI", "0 0 L jan,jul 7"])
def test_usual_cron_expressions_are_accepted(cron):
    assert ScheduleSettings(cron=cron).cron == cron


@settings(max_examples=400)
@given(st.dictionaries(st.integers(0, 4), st.sampled_from(ITEMS.split()), max_size=2))
def test_dagster_can_schedule_every_cron_expression_that_is_accepted(items):
    cron, accepted = " ".join(items.get(place, "*") for place in range(5)), None
    with suppress(ValueError):
        accepted = ScheduleSettings(cron=cron)
    if accepted:
        assert dg.ScheduleDefinition(job_name="job", cron_schedule=cron).cron_schedule == cron
