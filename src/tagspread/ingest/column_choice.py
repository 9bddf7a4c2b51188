"""Which column of a table holds what. A column is taken if its values fit and it has no rival."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from tagspread.ingest.column_names import USUAL_KEYS
from tagspread.ingest.grids import HeadedTable, column_key, shown

MISSING = {"", "NA", "N/A", "#N/A", "nan", "NaN", "<NA>", "None", "NULL", "null", "\\N"}
# A column fits if this share of its sampled cells does. The rest may be damaged rows.
FITTING_SHARE = 0.8
NOT_A_FLAG = r"(?!(?i:true|false)$)"
ANY_ID = re.compile(NOT_A_FLAG + r"[^\s{]+")
CLOCK = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?")
ZONE = re.compile(r"[+-]\d\d:?\d\d|UTC|GMT|[A-Z][a-z]+/[\w/+-]+")
ZONE_ABBREVIATION = re.compile(r"[A-Z]{2,4}T")
# A spreadsheet turns the offset +0530 into the number 530.
UNCLEAR_ZONE = re.compile(
    r"[A-Z]{2,4}T|[\w ]+ (Standard|Daylight|Summer) Time|(UTC|GMT)? ?[+-]?\d[\d:.]{0,4}"
)
HAS_ZONE = re.compile(r"\d{9,}.*|.*\d:\d\d.*([+-]\d\d(:?\d\d)?( \d{4})?|Z|UTC|GMT)")
SHAPES = {
    "post_id": ANY_ID,
    "author_id": ANY_ID,
    # A display name has spaces or emoji, and several people may share one.
    "handle": re.compile(NOT_A_FLAG + r"@?[\w.:@+>/-]+"),
    "server": re.compile(r"[\w-]+(\.[\w-]+)+"),
    "posted_at": re.compile(r".*\d.*", re.DOTALL),
    "text": re.compile(r"(?![\d.]+$|\{[\"']).*", re.DOTALL),
    "hashtags": re.compile(NOT_A_FLAG + r"(?![\d.]+$).*", re.DOTALL),
    "reposted_post_id": ANY_ID,
    "reposted_author_id": ANY_ID,
    "follower_id": re.compile(NOT_A_FLAG + ".*"),
    "followee_id": re.compile(NOT_A_FLAG + ".*"),
    "owner_id": ANY_ID,
}
HASHTAG = re.compile(r"(?<![\w&/])#(\d*[^\W\d]\w*)")
# Display names tell fewer people apart than handles, and a cleaned text has lost its hashtags.
WORTH: dict[str, Callable[[Sequence[str]], int]] = {
    "handle": lambda cells: len({cell.lower() for cell in cells}),
    "text": lambda cells: sum(len(HASHTAG.findall(cell)) for cell in cells),
}
# So many posts beyond each author's first must share a time before it is put down to the account.
REPEATS_OF_A_TRAIT = 3
# Two columns give the same time if they differ by no more than a zone and a dropped time of day.
SAME_TIME = timedelta(hours=38)


class Choice:
    """The places of a table's columns, by our names, and the questions that they leave open.

    `given` names columns outright. One that the table lacks falls back on the usual names.
    """

    def __init__(self, table: HeadedTable, given: Mapping[str, str]) -> None:
        self.table, self.doubts = table, dict[str, str]()
        self.places = {
            n: p for n, theirs in given.items() if (p := self._place(theirs)) is not None
        }
        self.given = set(self.places) | {name for name, theirs in given.items() if not theirs}
        self._free: dict[str, list[int]] = {}
        for place, key in enumerate(table.keys):
            if place not in self.places.values():
                self._free.setdefault(key, []).append(place)

    def choose(self, *names: str) -> None:
        """Give each name the best column of those that have one of its usual names."""
        for name in names:
            if name in self.given or name in self.places:
                continue
            ranks = [self._named(rivals) for rivals in USUAL_KEYS[name]]
            fitting = [[place for place in rank if self._fits(name, place)] for rank in ranks]
            filled = [[place for place in rank if self.filled(place)] for rank in fitting]
            if best := next(filter(None, filled + fitting), None):
                self._take(name, best)
                self._look_for_better(name, [place for rank in filled for place in rank])
            elif unfit := next(filter(None, ranks), None):
                example = shown(self.filled(unfit[0])[:1])
                self.doubts[name] = (
                    f"its column {self._names(unfit[:1])} holds values such as {example}, which do"
                    f" not look like {name}. If it is right, or else for the right column,"
                    f" {self._advice(name, unfit[0])}"
                )

    def choose_time(self) -> None:
        """Choose `posted_at`, with the columns that add a time of day or a zone to it."""
        own, usual = (self._named(rivals) for rivals in USUAL_KEYS["posted_at"])
        clocks = [p for p in usual if self.filled(p) and self.all_match(p, CLOCK)]
        if "posted_at" not in self.given:
            dates = [p for p in usual if p not in clocks and self._fits("posted_at", p)]
            dates = [place for place in dates if self.filled(place)] or dates
            if own:
                self._take("posted_at", own)
            elif dates:
                self._choose_among_times(dates)
        if (place := self.places.get("posted_at")) is None:
            return
        if clocks and "time_of_day" not in self.given and self._precision(place) == 0:
            self._take("time_of_day", clocks)
        if self._precision(place) < 2 and "time_zone" not in self.given:
            self._choose_zone()

    def choose_hashtags(self) -> None:
        """Beside a text, a column of hashtags can only add to the text's, unless it was named."""
        self.choose("hashtags")
        if "hashtags" in self.given or not {"hashtags", "text"} <= self.places.keys():
            return
        place = self.places.pop("hashtags")
        pairs = zip(self.table.cells(self.places["text"]), self.table.cells(place), strict=True)
        agreements = [_lists(cell, tags) for text, cell in pairs if (tags := HASHTAG.findall(text))]
        # A column that lacks the text's hashtags holds a search term, and `tags` may be any label.
        if "hashtag" in self.table.keys[place] and _most(agreements):
            self.places["more_hashtags"] = place

    def filled(self, place: int) -> list[str]:
        """The sampled cells of a column that are not empty."""
        return [cell for cell in self.table.cells(place) if cell not in MISSING]

    def all_match(self, place: int, shape: re.Pattern[str]) -> bool:
        """Whether the column's cells have this shape, but for a few."""
        return _most([bool(shape.fullmatch(cell)) for cell in self.filled(place)])

    def _place(self, theirs: str) -> int | None:
        if theirs and theirs in self.table.header:
            return self.table.header.index(theirs)
        key = column_key(theirs)
        return self.table.keys.index(key) if key and key in self.table.keys else None

    def _named(self, keys: Sequence[str]) -> list[int]:
        return [place for key in keys for place in self._free.get(key, ())]

    def _fits(self, name: str, place: int) -> bool:
        key = self.table.keys[place]
        if key == "did":
            return all(cell.startswith("did:") for cell in self.filled(place))
        if name == "post_id" and key in ("id", "idstr") and self._repeats(place):
            return False
        return name not in SHAPES or self.all_match(place, SHAPES[name])

    def _repeats(self, place: int) -> bool:
        """Whether the ids stand beside several texts each, as an account's would."""
        if "text" not in self.places:
            return False
        pairs = {(row[place], row[self.places["text"]][:10]) for row in self.table.sample}
        ids = [post_id for post_id, _ in pairs if post_id not in MISSING]
        return len(set(ids)) < FITTING_SHARE * len(ids) - 1

    def _take(self, name: str, rivals: Sequence[int]) -> None:
        self.places[name] = rivals[0]
        if len({tuple(c.lstrip("@").lower() for c in self.table.cells(p)) for p in rivals}) > 1:
            self._ask(name, rivals)

    def _look_for_better(self, name: str, places: Sequence[int]) -> None:
        """A column with a less telling name is a rival too, if its values say more."""
        if name in WORTH and len(places) > 1:
            worth = {place: WORTH[name](self.filled(place)) for place in places}
            taken = self.places[name]
            if better := [place for place in places if worth[place] > worth[taken]]:
                self._ask(name, [*better, taken])

    def _ask(self, name: str, rivals: Sequence[int]) -> None:
        names = [self.table.header[place] for place in rivals]
        self.doubts[name] = (
            f"it has two columns named {names[0]}. Rename one"
            if len(set(names)) == 1
            else f"its columns {self._names(rivals)} could each be {name}. With the name of the"
            f" right one, {self._advice(name, rivals[0])}"
        )

    def _names(self, places: Sequence[int]) -> str:
        return " and ".join(shown([self.table.header[place]]) for place in places)

    def _advice(self, name: str, place: int) -> str:
        return f'add {name} = "{self._names([place])}" under [inputs.columns] in study.toml'

    def _choose_among_times(self, dates: list[int]) -> None:
        least = REPEATS_OF_A_TRAIT if len(dates) == 1 else 1
        of_posts = [place for place in dates if not self._is_trait(place, least)]
        if len(dates) == 1 and not of_posts:
            self.places["posted_at"] = dates[0]
            self.doubts["posted_at"] = (
                f"its column {self._names(dates)} is the same in all of an account's posts, so it"
                " may be when the account was made. If it is right, or else for the right column,"
                f" {self._advice('posted_at', dates[0])}"
            )
            return
        dates = of_posts or dates
        dates = [p for p in dates if self.table.keys[p].startswith(("tweet", "post"))] or dates
        # A time that ends in an abbreviation such as IST cannot be read, so any other is better.
        dates = [p for p in dates if not self._ends_in_abbreviation(p)] or dates
        dates.sort(key=lambda place: -self._precision(place))
        self.places["posted_at"] = dates[0]
        if rivals := [place for place in dates[1:] if not self._agree(dates[0], place)]:
            self._ask("posted_at", [dates[0], *rivals])

    def _is_trait(self, place: int, least_repeats: int) -> bool:
        """Whether a time stays the same over each author's posts, and differs between authors."""
        author, text = (
            self.places.get("author_id", self.places.get("handle")),
            self.places.get("text"),
        )
        if author is None or text is None or (least_repeats > 1 and not self._precision(place)):
            return False
        posts = {(row[author], row[place], row[text]) for row in self.table.sample}
        authors, times = {post[0] for post in posts}, {post[1] for post in posts}
        is_constant = len({post[:2] for post in posts}) == len(authors) == len(times)
        return is_constant and len(posts) - len(authors) >= least_repeats

    def _ends_in_abbreviation(self, place: int) -> bool:
        words = (cell.rpartition(" ")[2] for cell in self.filled(place))
        return any(word != "GMT" and ZONE_ABBREVIATION.fullmatch(word) for word in words)

    def _precision(self, place: int) -> int:
        """0 for a date alone, 1 for one with a time of day, and 2 for one with a zone too."""
        cells = self.filled(place)
        if cells and self.all_match(place, HAS_ZONE):
            return 2
        return int(any(":" in cell and not cell.endswith("00:00:00") for cell in cells))

    def _agree(self, best: int, other: int) -> bool:
        are_alike = self._precision(best) == self._precision(other)
        margin = timedelta(minutes=1) if are_alike else SAME_TIME
        pairs = zip(self.table.cells(best), self.table.cells(other), strict=True)
        return _most([_same_time(a, b, margin) for a, b in pairs if MISSING.isdisjoint((a, b))])

    def _choose_zone(self) -> None:
        """A column of zones whose values do not fit is from the authors' profiles."""
        for place in self._named([key for rivals in USUAL_KEYS["time_zone"] for key in rivals]):
            cells, is_offset = self.table.cells(place), "offset" in self.table.keys[place]
            if cells and all(map(ZONE.fullmatch, cells)):
                self.places["time_zone"] = place
            elif cells and all(map(UNCLEAR_ZONE.fullmatch, cells)) and not is_offset:
                self.doubts["time_zone"] = (
                    f"its column {self._names([place])} says {shown(cells[:1])}, which is no"
                    ' exact zone. In study.toml, add time_zone = "" under [inputs.columns], and'
                    ' a line such as time_zone = "Asia/Kolkata" under [inputs]'
                )


def _most(verdicts: Sequence[bool]) -> bool:
    return sum(verdicts) >= FITTING_SHARE * len(verdicts)


def _lists(cell: str, tags: Sequence[str]) -> bool:
    """Whether a cell has all these tags, be they cut short or without their accents."""
    words = tuple(re.findall(r"\w+", _folded(cell)))
    return all(_folded(tag).startswith(words) for tag in tags)


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _same_time(one: str, other: str, margin: timedelta) -> bool:
    if one.startswith(other):
        return True
    first, second = _rough_time(one), _rough_time(other)
    return first is not None and second is not None and abs(first - second) <= margin


def _rough_time(cell: str) -> datetime | None:
    """The forms in which machines write times. Two columns in other forms count as rivals."""
    with suppress(ValueError):
        if re.match(r"\d{10}", cell):
            return datetime.fromtimestamp(int(cell[:10]), UTC)
        if cell[:1].isalpha():
            return datetime.strptime(cell, "%a %b %d %H:%M:%S %z %Y")
        moment = datetime.fromisoformat(cell.removesuffix(" UTC"))
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
