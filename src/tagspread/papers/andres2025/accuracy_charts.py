"""Charts of how well the classifiers do."""

# Altair's mark methods are untyped.
# mypy: disable-error-code="no-any-return"

import altair as alt
import pyarrow as pa
import pyarrow.compute as pc

from tagspread.report.style import INK, mechanism_colour
from tagspread.terms import MECHANISMS

_SIDE = 190  # pixels


def _panels(rows: pa.Table) -> dict[str, pa.Table]:
    names = dict.fromkeys(rows["panel"].to_pylist())
    return {name: rows.filter(pc.field("panel") == name) for name in names}


def _shaded(cells: alt.Chart, field: str, least: float, scheme: str) -> alt.LayerChart:
    """A heat map with its figures written in."""
    is_dark = alt.datum[field] > least + 0.5 * (1 - least)
    scale = alt.Scale(domain=[least, 1], scheme=scheme, clamp=True)  # type: ignore[arg-type]
    shades = cells.mark_rect().encode(alt.Color(f"{field}:Q", scale=scale, legend=None))
    return shades + cells.mark_text(fontSize=12).encode(
        alt.Text(f"{field}:Q", format=".2f"),
        color=alt.when(is_dark).then(alt.value("white")).otherwise(alt.value(INK)),
    )


def heat_maps(cells: pa.Table) -> alt.ConcatChart:
    """Accuracy over (β, φ), for each `panel`."""
    figures = alt.Axis(format=".2~g", labelAngle=0)
    maps = [
        alt.Chart(rows, title=panel, width=_SIDE * 1.15, height=_SIDE).encode(
            alt.X("phi:O", title="φ", axis=figures),
            alt.Y("beta:O", title="β", sort="descending").axis(
                format=".2~g", titleAngle=0, titlePadding=12
            ),
        )
        for panel, rows in _panels(cells).items()
    ]
    return alt.concat(
        *(_shaded(each, "accuracy", 0.4, "purples") for each in maps), columns=3, spacing=30
    )


def confusion_matrices(entries: pa.Table) -> alt.ConcatChart:
    """True by found mechanism, for each `panel`."""
    order = list(MECHANISMS)
    matrices = [
        alt.Chart(rows, title=panel, width=_SIDE * 1.15, height=_SIDE * 0.6).encode(
            alt.X("found:N", title="Found", sort=order).axis(labelAngle=0),
            alt.Y("mechanism:N", title="True", sort=order),
        )
        for panel, rows in _panels(entries).items()
    ]
    return alt.concat(
        *(_shaded(each, "share", 0, "greys") for each in matrices), columns=3, spacing=25
    )


def published_and_measured(figures: pa.Table) -> alt.Chart:
    """Each published mean, beside the measured one under each stopping rule."""
    sources = ["published", "measured", "measured, stopped at 90%"]
    return (
        alt.Chart(figures, width=420, height=alt.Step(20))
        .mark_point(filled=True, size=70, opacity=0.85)
        .encode(
            alt.X("accuracy:Q", title="Mean accuracy").scale(zero=False, padding=12),
            alt.Y("name:N", title=None).axis(grid=True, labelLimit=320),
            alt.Color("source:N", title=None).scale(domain=sources).legend(labelLimit=200),
            alt.Shape("source:N", title=None).scale(
                domain=sources, range=["diamond", "circle", "square"]
            ),
            tooltip=["name:N", "source:N", alt.Tooltip("accuracy:Q", format=".3f")],
        )
    )


def recall_by_cut(recalls: pa.Table) -> alt.FacetChart:
    """Experiment 4's recall of each mechanism, by quintile of its parameter, under each cut."""
    return (
        alt.Chart(recalls, width=_SIDE, height=_SIDE)
        .mark_line(point=True)
        .encode(
            alt.X("quintile:O", title="Quintile of β or φ").axis(labelAngle=0),
            alt.Y("recall:Q", title="Recall").scale(domain=[0, 1]),
            mechanism_colour(),
            tooltip=["mechanism:N", alt.Tooltip("recall:Q", format=".3f")],
        )
        .facet(alt.Column("cut:O", title=None).header(labelExpr="datum.value + '% cut'"))
    )
