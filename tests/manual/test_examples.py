"""Every example in the manual works. A fence's language says how it is tried.

`sh` and `python` are run, and `sql` must find rows in the demo. `toml` must be a valid study.toml.
`text` is output. A fence that names a file, as `csv traces.csv` does, is written there. Installs,
servers and long runs are marked `sh no-run` or `python no-run`,
 and only their names and options are checked.
"""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

import pytest
import typer

from tagspread import open_study
from tagspread.cli import application
from tagspread.settings.file import read_settings
from tests.manual.pages import PAGES, ROOT, anchors, blocks, commands, links

RUN = {"sh", "python", "sql"}
SHOWN = {"toml", "text", "csv", "json", "mermaid", "r"}


def page_name(page):
    return page.name


def examples(page):
    return [block for block in blocks(page) if block.note != "no-run"]


def lay_out(folder, demo_study, page):
    """What the manual takes the reader to have: the demo, and its inputs as their own files."""
    shutil.copytree(demo_study, folder / "demo", symlinks=True)
    (folder / "tweets").mkdir()
    for tweets in demo_study.rglob("*.jsonl.gz"):
        shutil.copy(tweets, folder / "tweets")
    shutil.copy(next(demo_study.rglob("follows.csv")), folder)
    # A new study of the same inputs finds the demo's results, and need not compute them again.
    for study in set(re.findall(r"tagspread run (\w+) .*--posts", page.read_text())) - {"demo"}:
        shutil.copytree(demo_study / "store" / "steps", folder / study / "store" / "steps")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if RUN & {b.language for b in examples(page)}], ids=page_name
)
def test_examples_run_in_order(page, demo_study, tmp_path, monkeypatch):
    run_examples(page, examples(page), demo_study, tmp_path, monkeypatch)


def run_examples(page, chosen, demo_study, tmp_path, monkeypatch):
    lay_out(tmp_path, demo_study, page)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {"__name__": "manual"}
    for language, file, text, line in chosen:
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(text, encoding="utf-8")
        elif language == "sh":
            done = subprocess.run(["bash", "-eo", "pipefail", "-c", text], capture_output=True)
            assert done.returncode == 0, f"{page.name}, line {line}: {done.stderr.decode()}"
        elif language == "python":
            exec(compile("\n" * line + text, page, "exec"), names)
        elif language == "sql":
            assert len(open_study("demo").sql(text)), f"{page.name}, line {line}: no rows"


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_no_block_goes_untried_and_settings_are_valid(page, tmp_path):
    for block in blocks(page):
        assert block.language in RUN | SHOWN, f"{page.name}, line {block.line}"
        assert block.note != "no-run" or block.language != "sql", f"{page.name}, line {block.line}"
        if block.language == "toml":
            (tmp_path / "study.toml").write_text(block.text, encoding="utf-8")
            read_settings(tmp_path / "study.toml")


def options_in(words):
    return {word.partition("=")[0] for word in words if word.startswith("--")} - {"--help"}


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_commands_and_options_exist(page):
    known = typer.main.get_command(application()).commands
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text())
    for words in commands(page):
        match [Path(words[0]).name, *words[1:]]:
            case ["tagspread", name, *rest] if name != "--help":
                offered = {o for p in known[name].params for o in (*p.opts, *p.secondary_opts)}
                assert options_in(rest) <= offered, words
            case ["make", *wanted]:
                assert {word for word in wanted if "=" not in word} <= set(targets), words
            case ["python" | "python3", "-m", module, *rest]:
                source = Path(find_spec(module).origin.replace("__init__.py", "__main__.py"))
                if source.is_relative_to(ROOT / "benchmarks"):
                    assert all(f'"{o}"' in source.read_text() for o in options_in(rest)), words


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_within_the_project_lead_somewhere(page):
    for link in (link for link in links(page) if "://" not in link):
        path, _, heading = unquote(link).partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not heading or heading in anchors(target), link
