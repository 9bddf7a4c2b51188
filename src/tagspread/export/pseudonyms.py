"""Hide each table behind a view of the same name, in which nobody is named."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tagspread.dictionary import declared_tables
from tagspread.export.disclosure import Treatment, disclosed
from tagspread.export.keys import new_key
from tagspread.warehouse.database import Database, identifier

# A shorter handle turns up inside hashtags by chance.
SHORTEST_NAME_IN_A_TOPIC = 6
# Between separators, as in #free_bob, a name is unlikely to be chance even when it is this short.
SHORTEST_NAME_AS_A_WORD = 3
# Names are looked up by their first letters. A name of six characters may have this few letters.
OPENING_LETTERS = 4
# An attribute's value that fewer users share may be a name, or may point to one person.
SMALLEST_NAMED_GROUP = 5
# These ends of an undirected edge are stored in the order of their ids, which would show.
ORDERED_ENDS = {"graph_sample": ("user_id", "neighbour_id")}

Plan = Mapping[str, Mapping[str, Treatment]]


@dataclass(frozen=True)
class Pseudonyms:
    """The secret key, and the topics that keep their names even if those may name someone."""

    key: bytes = field(default_factory=new_key, repr=False)
    kept_topics: Sequence[str] = ()


def pseudonymise(
    db: Database,
    columns: Mapping[str, Sequence[str]],
    selects: Mapping[str, str],
    pseudonyms: Pseudonyms,
) -> dict[str, list[str]]:
    """Define the views, and return the columns of each. A table that cannot be shown has none.

    `columns` describes all of the study's tables, and `selects` gives the rows to show of some.
    """
    plan = _plan(columns)
    db.define("shown_ids", _every_value(plan, Treatment.PSEUDONYM))
    db.define("shown_topics", _every_value(plan, Treatment.TOPIC))
    db.define("shown_labels", _every_value(plan, Treatment.LABEL))
    if "user_attributes" in columns:
        db.define("attribute_values", "select attribute, value from user_attributes")
    else:
        db.view("export/no_attribute_values", "attribute_values")
    db.make("export/real_ids")
    db.make(
        "export/naming_topics",
        shortest=SHORTEST_NAME_IN_A_TOPIC,
        shortest_word=SHORTEST_NAME_AS_A_WORD,
        opening=OPENING_LETTERS,
        smallest_group=SMALLEST_NAMED_GROUP,
        kept_topics=list(pseudonyms.kept_topics),
    )
    padded = pseudonyms.key.ljust(hashlib.sha256().block_size, b"\0")
    db.make(
        "export/pseudonyms",
        inner_pad=bytes(byte ^ 0x36 for byte in padded),
        outer_pad=bytes(byte ^ 0x5C for byte in padded),
    )
    shown = {table: treatments for table, treatments in plan.items() if table in selects}
    for table, treatments in shown.items():
        db.define(table, _disguised(table, selects[table], treatments))
    return {table: list(treatments) for table, treatments in shown.items()}


def _plan(columns: Mapping[str, Sequence[str]]) -> Plan:
    """Another release may have made the study, so only columns that this one knows are shown."""
    allowed = {name: disclosed(table) for name, table in declared_tables().items()}
    plan = {
        table: {name: allowed[table][name] for name in names if name in allowed.get(table, ())}
        for table, names in columns.items()
    }
    return {table: treatments for table, treatments in plan.items() if treatments}


def _every_value(plan: Plan, wanted: Treatment) -> str:
    selects = (
        f"select {identifier(name)} from memory.main.{identifier(table)}"
        for table, treatments in plan.items()
        for name, how in treatments.items()
        if how is wanted
    )
    return " union all ".join(["select null::varchar as original where false", *selects])


def _disguised(table: str, select: str, treatments: Mapping[str, Treatment]) -> str:
    values = {name: _value(f"real.{identifier(name)}", how) for name, how in treatments.items()}
    if ends := ORDERED_ENDS.get(table):
        both = ", ".join(values[end] for end in ends)
        values.update(zip(ends, (f"least({both})", f"greatest({both})"), strict=True))
    listed = ", ".join(f"{value} as {identifier(name)}" for name, value in values.items())
    return f"select {listed} from ({select}) as real"


def _value(column: str, how: Treatment) -> str:
    lookup = "(select pseudonym from pseudonyms where kind = '{}' and original = {})"
    if how is Treatment.PSEUDONYM:
        return lookup.format("user", column)
    if how in (Treatment.TOPIC, Treatment.LABEL):
        return f"coalesce({lookup.format(how.name.lower(), column)}, {column})"
    return column
