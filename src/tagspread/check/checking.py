"""All the checks of one topic, written as a page and its tables in the study's `checks` folder."""

import hashlib
import re
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa

from tagspread.check import charts
from tagspread.check.methods import REFERENCES, methods_paragraph
from tagspread.check.placebos import placebos
from tagspread.check.planting import prepare_ground
from tagspread.check.power import WORLDS, power
from tagspread.check.predictive import predictive
from tagspread.check.sensitivity import sensitivity
from tagspread.check.subject import Answer, Subject
from tagspread.errors import InputError
from tagspread.export.destination import Format
from tagspread.export.table_files import Sheet, write_file
from tagspread.posterior.fit import Task
from tagspread.posterior.topic import read_topics
from tagspread.posterior.topics import prepare_fits
from tagspread.report.render import render_page
from tagspread.settings import Settings
from tagspread.settings.file import read_settings
from tagspread.settings.section import topic_label
from tagspread.terms import microseconds
from tagspread.warehouse.database import Database
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.reading import open_study
from tagspread.warehouse.store import Store, commit
from tagspread.warehouse.workers import Mapper, mapper_of
from tagspread.windows.lookup import find_topic

_PAGE = "index.html"
_LONGEST_NAME = 40  # characters of a folder's name, each of which may take four bytes


@dataclass(frozen=True)
class Checked:
    """The checks of one topic. Each table is also a CSV file beside the page."""

    page: Path
    findings: dict[str, str]  # a few sentences under each of the page's headings
    methods: str
    tables: dict[str, pa.Table]

    def __repr__(self) -> str:
        return "\n\n".join(f"{heading}: {text}" for heading, text in self.findings.items())


def check_here(
    study_root: Path, topic: str, worlds: int = WORLDS, progress: Progress | None = None
) -> Checked:
    """`check_topic` with the study's own settings and workers."""
    store = Store.at(study_root)
    store.require_study()
    settings = read_settings(store.settings_file)
    mapper = mapper_of(settings.compute, progress or Progress())
    return check_topic(store.root, settings, topic, mapper, worlds)


def check_topic(
    study_root: Path, settings: Settings, topic: str, mapper: Mapper, worlds: int = WORLDS
) -> Checked:
    """Check a fitted topic, named as a person would type it, and replace its earlier check.

    `worlds` topics of each mechanism are planted to measure power.
    """
    if worlds < 1:
        raise InputError(f"worlds is {worlds}. Plant at least 1 topic of each mechanism.")
    study = open_study(study_root)
    study.require("topic_fits")
    if reason := study.outdated().get("topic_fits"):
        raise InputError(
            f"The fits of {study.path} are outdated: {reason}. Run `tagspread run {study.path}`."
        )
    with Database(study.connect_for("")) as db:
        subject = read_subject(db, settings, topic)
        [answer] = mapper(Subject.answer, [subject], "Fitting the topic")
        ground = prepare_ground(db, subject, answer)
        outside = answer.tables["classifications"]["p_spontaneous"].to_numpy()
        outcomes = {
            "Power": power(db, ground, answer.fit["explained"], worlds, mapper),
            "Sensitivity": sensitivity(db, subject, answer, settings, mapper),
            "Fit": predictive(subject, outside),
            "Placebos": placebos(subject, mapper),
        }
        checked = Checked(
            page=study.path / "checks" / folder_name(subject.task.name) / _PAGE,
            findings={heading: outcome.finding for heading, outcome in outcomes.items()},
            methods=methods_paragraph(db, subject, answer, settings),
            tables={name: rows for _, tables in outcomes.values() for name, rows in tables.items()},
        )
        _write(db, checked, _page(checked, study.path.name, subject.task.name, answer))
    return checked


def read_subject(db: Database, settings: Settings, typed: str) -> Subject:
    """The topic, ready to be fitted as the study fitted it, without the fits of its groups."""
    name = find_topic(db.connection, typed, settings)
    found = db.fetch("check/topic", topic=name).to_pylist()
    if not found:
        raise InputError(
            f"Nobody in this study adopted {topic_label(name)}. See the table `topics`."
        )
    if obstacle := found[0]["obstacle"]:
        raise InputError(f"{topic_label(name)} has no fit to check. {obstacle}")
    fitter = prepare_fits(db, settings.model_copy(update={"groups": []}))
    [topic] = read_topics(db, [name], settings.period, microseconds(settings.windows.days))
    return Subject(fitter, Task(name, found[0]["followee_coverage"], topic))


def folder_name(topic: str) -> str:
    """A hashtag itself. Any other topic is made plain, and a digest keeps it apart from others."""
    plain = re.sub(r"\W+", "-", topic.lower())[:_LONGEST_NAME].strip("-")
    if plain == topic:
        return plain
    return f"{plain or 'topic'}-{hashlib.sha256(topic.encode()).hexdigest()[:8]}"


def _page(checked: Checked, study: str, topic: str, answer: Answer) -> str:
    tables = checked.tables
    return render_page(
        "tagspread.check",
        "check.html",
        study=study,
        checked_at=f"{datetime.now(UTC):%Y-%m-%d at %H:%M}",
        label=topic_label(topic),
        fit=answer.fit,
        findings=checked.findings,
        tables=tables,
        charts={
            "power": charts.power_chart(tables["power_worlds"]),
            "sensitivity": charts.sensitivity_chart(tables["sensitivity"]),
            "predictive": charts.predictive_chart(tables["predictive"]),
            "placebos": charts.placebo_chart(tables["placebos"]),
        },
        methods=checked.methods,
        references=REFERENCES,
    )


def _write(db: Database, checked: Checked, page: str) -> None:
    """No file of an earlier check is replaced until all the new ones are written."""
    folder = checked.page.parent
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as workshop:
        drafts = Path(workshop)
        for name, rows in checked.tables.items():
            db.register(name, rows)
            write_file(db, Sheet(name, ()), drafts / f"{name}.csv", Format.CSV)
        text = "\n\n".join([checked.methods, *REFERENCES])
        (drafts / "methods.txt").write_text(f"{text}\n", encoding="utf-8")
        (drafts / _PAGE).write_text(page, encoding="utf-8")
        for draft in sorted(drafts.iterdir()):
            commit(draft, folder / draft.name)
