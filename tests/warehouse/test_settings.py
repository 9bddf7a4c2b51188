import pytest

from tagspread.errors import InputError
from tagspread.settings import Settings
from tagspread.settings.file import TEMPLATE, read_settings, with_changes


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
