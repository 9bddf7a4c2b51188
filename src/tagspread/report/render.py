"""Fill a Jinja template that extends `page.html`."""

import json
from functools import cache
from typing import Any

import altair as alt
import jinja2
import vl_convert
from altair.typing import ChartType
from markupsafe import Markup

from tagspread.report.style import CHART_CONFIG


def render_page(package: str, template: str, **context: Any) -> str:
    """The HTML of `template`, a file in `package`. Every value in `context` is escaped.

    Templates draw with the macros of `blocks.html`: `chart` for an Altair chart and `table` for
    an Arrow table.
    """
    loaders = [jinja2.PackageLoader(name, ".") for name in (package, "tagspread.report")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["specification"] = specification
    return environment.get_template(template).render(vega=_vega(), **context)


def specification(chart: ChartType) -> dict[str, Any]:
    """The chart as Vega-Lite in the house style, with all its rows inside it."""
    with alt.data_transformers.enable("default", max_rows=None):
        described = chart.to_dict()
    # JSON has no Decimal, which DuckDB's sums are, and a browser refuses a chart with a NaN in it.
    described = json.loads(json.dumps(described, default=float), parse_constant=lambda _: None)
    return {**described, "config": CHART_CONFIG}


@cache
def _vega() -> Markup:
    version = ".".join(alt.VEGALITE_VERSION.split(".")[:2])
    return Markup(vl_convert.javascript_bundle(vl_version=version))  # type: ignore[call-arg]
