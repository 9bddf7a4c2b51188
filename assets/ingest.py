"""From the collected files to posts and follows."""

from tagspread.assets.steps import Build, step
from tagspread.ingest.discovery import inputs_version
from tagspread.ingest.merging import write_inputs
from tagspread.ingest.tables import TABLES
from tagspread.ingest.workspace import Workspace


@step(
    makes=TABLES,
    settings=["inputs"],
    uses=["collect.__init__", "collect.records", "collect.repository"],
    watches=inputs_version,
)
def ingest(build: Build) -> None:
    """The collected files, in any known format, with every record accounted for."""
    work = Workspace(build.db, build.engine, build.folder, build.scratch, build.cache, build.map)
    for note in write_inputs(build.settings.inputs, build.root, work):
        build.note(note)
