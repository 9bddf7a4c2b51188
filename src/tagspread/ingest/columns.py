"""What a table holds (posts, events, follows or accounts), told from its header and its values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tagspread.ingest import formats
from tagspread.ingest.column_choice import Choice
from tagspread.ingest.column_names import USUAL_KEYS, export_with
from tagspread.ingest.edge_columns import PLURAL_KEYS, bare_edges, named_edges
from tagspread.ingest.grids import Grid, HeadedTable, column_key, shown
from tagspread.ingest.nested_values import with_nested_columns
from tagspread.ingest.owners import is_named_as_list
from tagspread.ingest.readings import Hints, Reading

KNOWN_KEYS = {key for ranks in USUAL_KEYS.values() for rank in ranks for key in rank}.union(
    *PLURAL_KEYS.values()
)
DETAILS_OF_POSTS = (
    *("post_id", "server", "long_text", "links", "kind", "is_repost", "edit_history"),
    *("reposted_post_id", "reposted_author_id", "reposted_handle", "reposted_text"),
    *("replied_to", "quoted"),
)
DETAILS_OF_FOLLOWS = ("follower_id", "followee_id", "followed_at", "unfollowed_at")


def recognise_table(label: str, grids: Iterable[Grid], hints: Hints) -> Reading | None:
    """How to read the table, if its header or failing that its shape tells."""
    given = {**hints.columns, **hints.own_columns}
    telling = KNOWN_KEYS.union(map(column_key, filter(None, given.values())))
    seen, profiles = [], None
    for grid in grids:
        for index, header in grid.headers():
            if telling.isdisjoint(map(column_key, header)):
                continue
            table = with_nested_columns(grid.under(index))
            reading = _by_header(label, table, given, hints.has_owner, grid.is_spaced)
            if reading and reading.format is not formats.ACCOUNT_TABLE:
                return _checked(reading, hints.own_columns)
            # A workbook or a database may have its profiles before its posts.
            profiles = profiles or reading
            if reading:
                break
        seen.append(grid)
    return profiles or next(filter(None, (bare_edges(label, g, hints.named) for g in seen)), None)


def _checked(reading: Reading, own_columns: Mapping[str, str]) -> Reading:
    keys = set(map(column_key, reading.header))
    for name, theirs in own_columns.items():
        if theirs and column_key(theirs) not in keys:
            doubt = f"it has no column {theirs} (found: {shown(reading.header)}). Correct {name}"
            return replace(reading, doubt=f"{doubt} under its [inputs.columns] in study.toml")
    return reading


def _by_header(
    label: str, table: HeadedTable, given: Mapping[str, str], has_owner: bool, is_spaced: bool
) -> Reading | None:
    export = export_with(table.keys)
    present = {n: theirs for n, theirs in given.items() if column_key(theirs) in ("", *table.keys)}
    choice = Choice(table, {**(export.columns if export else {}), **present})
    choice.choose("author_id", "handle", "text", "item")
    choice.choose_time()
    choice.choose_hashtags()
    found = choice.places.keys()
    has_content = not found.isdisjoint(("text", "hashtags", "item"))
    names_authors = not {*found, *choice.doubts}.isdisjoint(("author_id", "handle"))
    if has_content and "posted_at" in found and (names_authors or has_owner) and not is_spaced:
        is_log = "item" in found and ("text" not in found or table.keys.count("item"))
        if is_log and names_authors:
            return _events(choice)
        return _posts(choice, export.name if export else None, names_authors)
    if edges := named_edges(choice):
        return edges
    return None if has_content or is_spaced else _accounts(label, choice)


def _events(choice: Choice) -> Reading:
    """An event log's users may be called anything, so an id with spaces is no fault."""
    if choice.places.keys().isdisjoint(("author_id", "handle")):
        ranks = USUAL_KEYS["author_id"] + USUAL_KEYS["handle"]
        key = next(key for rank in ranks for key in rank if key in choice.table.keys)
        choice.places["author_id"] = choice.table.keys.index(key)
    wanted = ("author_id", "handle", "posted_at", "time_of_day", "time_zone", "item")
    places = {name: choice.places[name] for name in wanted if name in choice.places}
    doubt = _first_doubt(choice, [*places, "time_zone"], unless_taken=("author_id",))
    return Reading.of(formats.EVENT_LOG, choice.table, places, doubt)


def _posts(choice: Choice, export: str | None, names_authors: bool) -> Reading:
    choice.choose(*DETAILS_OF_POSTS)
    places = {n: p for n, p in choice.places.items() if n not in ("item", *DETAILS_OF_FOLLOWS)}
    # Beside ids, or Bluesky's addresses, which hold them, a doubtful handle can be done without.
    ids = choice.filled(places["post_id"]) if "post_id" in places else []
    has_ids = "author_id" in places or (bool(ids) and all(cell.startswith("at://") for cell in ids))
    if has_ids and "handle" in choice.doubts:
        places.pop("handle", None)
    needed = [*places, "time_zone", *([] if has_ids or "handle" in places else choice.doubts)]
    format = formats.POST_TABLE if names_authors else formats.TIMELINE_TABLE
    format = formats.post_table_of(export) if export else format
    reading = Reading.of(format, choice.table, places, _first_doubt(choice, needed))
    if "joined_at" in places:
        remark = "it names authors only by display names, so namesakes are told apart by when they"
        return replace(reading, remark=f"{remark} joined, and follows cannot match them.")
    return reading


def _first_doubt(
    choice: Choice, names: Sequence[str], unless_taken: Sequence[str] = ()
) -> str | None:
    doubts = (choice.doubts.get(name) for name in names if name not in unless_taken)
    return next(filter(None, doubts), None)


def _accounts(label: str, choice: Choice) -> Reading | None:
    table, places = choice.table, choice.places
    choice.choose("post_id", "owner_id")
    if "post_id" in places and table.keys[places["post_id"]] in ("id", "idstr"):
        places.setdefault("author_id", places["post_id"])
    account: dict[str, int] = {n: places[n] for n in ("author_id", "handle") if n in places}
    # With a post's id, these are posts whose text or time is not recognised.
    if places.get("post_id", account.get("author_id")) != account.get("author_id"):
        return None
    if (
        "owner_id" in places
        and account
        and not any(k.startswith(("to", "target")) for k in table.keys)
    ):
        owner, listed = (table.header[p] for p in (places["owner_id"], min(account.values())))
        doubt = (
            f"it does not say whether {owner} follows {listed} or is followed. In study.toml, under"
            f' [inputs.columns], add follower_id = "{owner}" and followee_id = "{listed}", or the'
            " reverse"
        )
        owned = account | {"owner_id": places["owner_id"]}
        return Reading.of(
            formats.OWNED_LISTS, table, owned, None if is_named_as_list(label) else doubt
        )
    if len(account) == 2:
        return Reading.of(formats.ACCOUNT_TABLE, table, account)
    listed_as = account | {name: places[name] for name in PLURAL_KEYS if name in places}
    if listed_as and (sum(map(bool, table.keys)) == 1 or "accountaddress" in table.keys):
        return Reading.of(formats.ACCOUNT_LIST, table, listed_as)
    return None
