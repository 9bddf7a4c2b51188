"""The pages that are published beside the warehouse. None is ever deleted."""

from collections.abc import Mapping
from datetime import datetime
from html import escape

from tagspread.warehouse.records import Manifest, StepRecord
from tagspread.warehouse.store import Store

END_OF_TITLE = "</h1>"
# As many characters of a run's id as the Dagster UI shows.
SHORT_ID = 8


def show_pages(store: Store, manifest: Manifest, outdated: Mapping[str, str]) -> None:
    """Copy each page into the study's folder, saying where it is from and if it is outdated."""
    for name, record in store.whole_steps(manifest["steps"]).items():
        if record["shows"]:
            source = store.folder / record["folder"] / record["shows"]
            notes = _stamp(store, record) + (_warning(outdated[name]) if name in outdated else "")
            title_end = END_OF_TITLE.encode()
            page = source.read_bytes().replace(
                title_end, title_end + notes.encode(errors="replace"), 1
            )
            path = store.root / record["shows"]
            if not path.exists() or path.read_bytes() != page:
                store.replace_file(path, page)


def _stamp(store: Store, record: StepRecord) -> str:
    built = datetime.fromisoformat(record["built_at"])
    release = f", tagspread {record['release']}" if "release" in record else ""
    return (
        f'<p class="stamp">Study <b>{escape(store.root.name)}</b>, run'
        f" {escape(record['run_id'][:SHORT_ID])} of {built.day} {built:%B %Y, %H:%M} UTC"
        f"{escape(release)}.</p>"
    )


def _warning(reason: str) -> str:
    return (
        f'<p class="outdated" role="alert"><b>This page is outdated:</b> {escape(reason)}.'
        " Run the study again, from the command line or in Dagster, to bring it up to date.</p>"
    )
