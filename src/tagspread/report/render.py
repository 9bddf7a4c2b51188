"""Pages that work offline, made by filling a Jinja template that extends `page.html`."""

import json
import uuid
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import jinja2
import platformdirs
import vl_convert
from markupsafe import Markup

from tagspread.report.style import CHART_CONFIG, VegaLite

if TYPE_CHECKING:
    from altair.typing import ChartType


def render_page(package: str, template: str, **context: Any) -> str:
    """The HTML of `template`, a file in `package`. Every value in `context` is escaped.

    Templates draw with the macros of `blocks.html`: `chart` for a chart and `table` for an Arrow
    table.
    """
    return templates(package).get_template(template).render(vega=Markup(vega_script()), **context)


def templates(package: str) -> jinja2.Environment:
    """The templates of a package and of the report, which escape every value."""
    loaders = [jinja2.PackageLoader(name, ".") for name in (package, "tagspread.report")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["specification"] = specification
    return environment


def specification(chart: "ChartType | VegaLite") -> VegaLite:
    """The chart as Vega-Lite in the house style, with all its rows inside it."""
    if not isinstance(chart, dict):
        import altair as alt

        with alt.data_transformers.enable("default", max_rows=None):
            chart = chart.to_dict()
    # JSON has no Decimal, which DuckDB's sums are, and a browser refuses a chart with a NaN in it.
    described = json.loads(json.dumps(chart, default=float), parse_constant=lambda _: None)
    return {**described, "config": CHART_CONFIG}


@cache
def vega_script() -> str:
    """Vega, Vega-Lite and Vega-Embed as one script.

    Bundling them takes longer than all the rest of a report, so the result is kept in the user's
    cache folder, if that can be written.
    """
    kept = platformdirs.user_cache_path("tagspread") / f"vega-{vl_convert.__version__}.js"  # type: ignore[attr-defined]
    with suppress(OSError):
        return kept.read_text(encoding="utf-8")
    script = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        draft = kept.with_suffix(f".{uuid.uuid4().hex}")
        draft.write_text(script, encoding="utf-8")
        draft.replace(kept)
    return script
