"""`tagspread rank`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tagspread.cli.output import Format, FormatOption, printable, show
from tagspread.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

_DETAILS = ["appresp", "nresp", "contingency_set"]
_METHODS = ["dce_error", "responsibility_method", "dce_method"]


def rank(
    traces: Annotated[
        Path,
        typer.Argument(
            help="A table of trace_id, sender and receiver, with rows in trace order."
            " Optional: edge, a label for parallel edges, and chance, an edge's own."
        ),
    ],
    nodes: Annotated[bool, typer.Option("--nodes", help="Rank users, not edges.")] = False,
    many_sources: Annotated[
        bool, typer.Option("--many-sources", help="Let traces start at different users.")
    ] = False,
    alpha: Annotated[float, typer.Option(help="Weight of responsibility in resp-cap.")] = 0.5,
    chance: Annotated[float, typer.Option(help="Chance that a participant is up.")] = 0.5,
    effort: Annotated[
        float, typer.Option(help="Multiplies the work on proofs and samples. 0 gives Appresp.")
    ] = 1.0,
    seed: Annotated[int, typer.Option(min=0, help="Seed of sampled values.")] = 0,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Rank the edges or users of a propagation history by their causal effect."""
    from tagspread.ingest.saved_cells import read_table
    from tagspread.ranking.history import OPTIONAL_COLUMNS, REQUIRED_COLUMNS
    from tagspread.ranking.rank import rank_traces

    rows = read_table(traces, REQUIRED_COLUMNS, OPTIONAL_COLUMNS)
    try:
        ranking = rank_traces(
            rows,
            nodes=nodes,
            many_sources=many_sources,
            alpha=alpha,
            chance=chance,
            effort=effort,
            seed=seed,
        )
    except InputError as error:
        raise InputError(printable(f"{traces}: {error}")) from None
    caveats = _caveats(ranking)
    if output_format == Format.TABLE:  # a terminal has room for the measures alone
        ranking = ranking.drop_columns(_DETAILS if caveats else _DETAILS + _METHODS)
    elif output_format == Format.CSV:
        ranking = _with_sets_as_text(ranking)
    show(ranking, output_format)
    if caveats or output_format == Format.TABLE:
        typer.echo("\n".join(caveats) or "Every value is exact.", err=True)


def _caveats(ranking: pa.Table) -> list[str]:
    caveats = []
    if sampled := ranking["dce_method"].to_pylist().count("sampled"):
        caveats.append(
            f"The history is too large for exact DCE in {sampled:,} rows: see dce_error."
        )
    if greedy := ranking["responsibility_method"].to_pylist().count("greedy"):
        caveats.append(
            f"Responsibility is a lower bound in {greedy:,} rows. More --effort may prove it."
        )
    return caveats


def _with_sets_as_text(ranking: pa.Table) -> pa.Table:
    """Name each member of a set by its label, as `sender -> receiver`, or by its user id."""
    import pyarrow as pa
    import pyarrow.compute as pc

    sets = ranking["contingency_set"].combine_chunks()
    fields = sets.values.flatten()
    names = pc.binary_join_element_wise(*fields[:2], " -> ")
    for labels in fields[2:]:
        names = pc.if_else(pc.equal(labels, ""), names, labels)
    texts = pc.binary_join(pa.ListArray.from_arrays(sets.offsets, names, mask=sets.is_null()), "; ")
    return ranking.drop_columns("contingency_set").append_column("contingency_set", texts)
