"""Which columns of a table are the two ends of a follow."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from tagspread.ingest import formats
from tagspread.ingest.column_choice import Choice
from tagspread.ingest.formats import Format
from tagspread.ingest.grids import MAX_FULL_TITLE_ROWS, Grid, HeadedTable, column_key
from tagspread.ingest.readings import Reading

ENDS = ("follower_id", "followee_id")
# These name an end in a table of two columns. In a wider one they are a profile's counts.
PLURAL_KEYS = {
    "follower_id": ["followers"],
    "followee_id": ["following", "follows", "friends", "followees"],
}
# rtweet's `get_friends`.
FRIENDS_KEYS = ["user", "ids"]
# The header that pandas or R puts above row numbers, or gives them when it reads them back.
INDEX_KEYS = ("", "unnamed0", "index")
# Names for the ends of an edge that do not say who follows whom. The first kind says more.
DIRECTED_END = re.compile(r"(source|src|from|target|dst|to)(node|user)?(id)?")
EDGE_END = re.compile(r"(node|user|vertex|id|[uvij])(node|user)?(id)?[12ab]?")
TARGET = re.compile(r"target|dst|to")
NUMBER = re.compile(r"-?\d(\d*([.,]\d+)?|\d{0,2}([.,]\d{3})+)([eE]\+?\d+)?")
ACCOUNT = re.compile(r"@?[\w.:@+-]+")
ABOUT_FOLLOWS = re.compile(r"follow|friend|edge|graph|network", re.IGNORECASE)
# With so many rows and no user in two of them, a column called `followers` is a count.
ROWS_OF_COUNTS = 5
# Numbers of so many digits are ids, and neither weights nor the names that pandas gives columns.
ID_DIGITS = 3
# Up to this share of an edge list's rows may be too long through damage, and not by design.
DAMAGED_SHARE = 0.2
ADJACENCY_LIST = (
    "its lines seem to list several followees each. In study.toml, under [inputs.select], give it"
    " the SELECT for an adjacency list from docs/inputs.md"
)


def named_edges(choice: Choice) -> Reading | None:
    """An edge list whose header says who follows whom.

    One named end is enough, if the other is the only column left or is plainly a user.
    """
    table, places = choice.table, choice.places
    named = [place for place, key in enumerate(table.keys) if key not in INDEX_KEYS]
    if [table.keys[place] for place in named] == FRIENDS_KEYS:
        return _edges(formats.EDGE_LIST, choice, dict(zip(ENDS, named, strict=True)))
    choice.choose(*ENDS)
    for name, plurals in PLURAL_KEYS.items():
        for place in named if len(named) <= 2 else ():
            if table.keys[place] in plurals and not _holds_counts(choice, place, named):
                places.setdefault(name, place)
    ends = {name: places[name] for name in ENDS if name in places}
    if len(ends) == 1:
        others = [place for place in named if place not in ends.values()]
        others = others if len(others) == 1 else [p for p in others if table.keys[p] == "following"]
        other = next(iter(others), places.get("author_id", places.get("handle")))
        ends = {} if other is None else dict.fromkeys(ENDS, other) | ends
    return _edges(formats.EDGE_LIST, choice, ends) if ends else None


def _holds_counts(choice: Choice, place: int, named: Sequence[int]) -> bool:
    users = [choice.filled(other) for other in named if other != place]
    are_unique = users and len(set(users[0])) == len(users[0]) >= ROWS_OF_COUNTS
    return bool(are_unique) and choice.all_match(place, NUMBER)


def _edges(format: Format, choice: Choice, ends: Mapping[str, int]) -> Reading:
    details = ("followed_at", "unfollowed_at", "relation")
    choice.choose(*details)
    places = {**ends, **{name: choice.places[name] for name in details if name in choice.places}}
    doubts = (choice.doubts[n] for n in places if n in choice.doubts and n in choice.places)
    return Reading.of(format, choice.table, places, next(doubts, None))


def bare_edges(label: str, grid: Grid, named: bool) -> Reading | None:
    """An edge list or a list of accounts, under no header or one that says too little.

    Any two words would pass for an edge, so handles and unknown headers need a file that the user
    named, or whose name speaks of follows.
    """
    rows = {i: row for i, row in enumerate(grid.head) if any(row) and row[0][:1] not in ("#", "%")}
    for index, row in list(rows.items())[:MAX_FULL_TITLE_ROWS]:
        if (ends := _ends_in(row)) and _is_header(row, rows):
            if grid.is_spaced and len(row) > 2 and not grid.under(index).sample:
                continue  # the words of a title
            return _edges(formats.BARE_EDGE_LIST, Choice(grid.under(index), {}), ends)
    trusted = named or bool(ABOUT_FOLLOWS.search(label.rpartition("/")[2]))
    if grid.is_headed and not (rows and len(grid.head[0]) <= 3 and trusted):
        return None
    skipped = int(_has_row_numbers(list(rows.values())))
    return _by_shape(grid, {i: row[skipped:] for i, row in rows.items()}, skipped, trusted)


def _ends_in(row: Sequence[str]) -> dict[str, int]:
    keys = list(map(column_key, row))
    directed = [place for place, key in enumerate(keys) if DIRECTED_END.fullmatch(key)]
    ends = directed + [place for place, key in enumerate(keys) if EDGE_END.fullmatch(key)]
    # Gephi and NodeXL have a column `Id` beside the two ends.
    ends = directed if len(directed) == 2 else sorted(ends)
    ends = [place for place in ends if keys[place] != "id" or len(ends) == 2]
    ends.sort(key=lambda place: bool(TARGET.match(keys[place])))
    return dict(zip(ENDS, ends, strict=True)) if len(ends) == 2 else {}


def _is_header(row: Sequence[str], rows: Mapping[int, Sequence[str]]) -> bool:
    """Accounts can be called user1 and user2, but then other rows are of that kind too."""
    stems = {re.sub(r"\d+", "", cell) for cell in row} - {""}
    others = (other for other in rows.values() if other != row)
    return not any(re.sub(r"\d+", "", cell) in stems for other in others for cell in other[:3])


def _has_row_numbers(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first column is an index: it has no name, or it counts the rows beside ids."""
    if len(rows) < 2 or len(rows[0]) < 2:
        return False
    if not rows[0][0]:
        return all(row[0].isdigit() for row in rows[1:])
    firsts = [row[0] for row in rows]
    counts = any(firsts == [str(n + start) for n in range(len(rows))] for start in (0, 1))
    return counts and all(len(row) > 2 and _is_id(row[1]) and _is_id(row[2]) for row in rows)


def _is_id(cell: str) -> bool:
    return len(cell) >= ID_DIGITS and (cell.isdigit() or not NUMBER.fullmatch(cell))


def _by_shape(
    grid: Grid, rows: dict[int, Sequence[str]], skipped: int, trusted: bool
) -> Reading | None:
    if not rows:
        return None
    top, first = min(rows), rows[min(rows)]
    below = [row for index, row in rows.items() if index > top]
    # pandas calls unnamed columns 0 and 1.
    is_numbered = (
        list(first) == [str(n) for n in range(len(first))]
        and below
        and all(all(map(_is_id, row[:2])) for row in below)
    )
    has_header = grid.is_headed or is_numbered or not grid.head[top][0]
    body = {index: row for index, row in rows.items() if index > top or not has_header}
    if trusted and not has_header and _is_adjacency_list(list(body.values())):
        return Reading(formats.BARE_EDGE_LIST, partial(grid.read, 0, 2, {}), doubt=ADJACENCY_LIST)
    numeric = [index for index, row in body.items() if _is_bare(row, NUMBER)]
    worded = [index for index, row in body.items() if _is_bare(row, ACCOUNT)]
    data = numeric if 2 * len(numeric) >= len(worded) else worded
    if not data or 2 * len(data) < len(body):
        return None
    # Above the first good row, one that has a number is damaged data and not a header.
    titles = [i for i in body if i < data[0] and not any(map(NUMBER.fullmatch, body[i][:2]))]
    titles = [top] * bool(has_header) + titles
    width, is_titled = len(body[data[len(data) // 2]]), data[0] != top and not is_numbered
    if not trusted and (data is not numeric or is_titled):
        return None
    header = rows[titles[-1]] if titles else ()
    # The header names several columns, none of them known, or a relation that may run either way.
    says_more = len(header) == width > 1 and re.search("follow|friend", "".join(header).lower())
    # Cut at the wrong delimiter, the row 12,34 would pass for one number.
    is_miscut = width == 1 and all(re.fullmatch(r"\d+,\d+", body[index][0]) for index in data)
    if (width > 2 and is_titled) or says_more or is_miscut:
        return None
    names = ["author_id"] if width == 1 else ENDS
    table = HeadedTable(
        [f"column {place + 1}" for place in range(width + skipped)],
        [],
        partial(grid.read, max(titles, default=-1) + 1, width + skipped),
    )
    format = formats.ACCOUNT_LIST if width == 1 else formats.BARE_EDGE_LIST
    reading = Reading.of(format, table, {name: skipped + n for n, name in enumerate(names)})
    return replace(reading, header=())


def _is_adjacency_list(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the cells after the second are accounts too, where an edge list has weights."""
    accounts = {cell for row in rows for cell in row[:2]}
    further = [cell for row in rows for cell in row[2:] if cell]
    if not further or not all(ACCOUNT.fullmatch(cell) for row in rows for cell in row if cell):
        return False
    is_ragged = len({sum(map(bool, row)) for row in rows}) > 1
    are_accounts = 2 * sum(cell in accounts and _is_id(cell) for cell in further) > len(further)
    long_rows = sum(len(row) > 2 for row in rows)
    return are_accounts or (is_ragged and long_rows > DAMAGED_SHARE * len(rows))


def _is_bare(row: Sequence[str], account: re.Pattern[str]) -> bool:
    """One or two accounts, then at most a weight and a time."""
    return (
        0 < len(row) <= 4
        and all(account.fullmatch(cell) for cell in row[:2])
        and all(NUMBER.fullmatch(cell) or cell.startswith("{") for cell in row[2:])
    )
