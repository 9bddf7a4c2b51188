import subprocess
import sys

import altair as alt
import networkx as nx
import pytest
import vl_convert

from tagspread import open_study
from tagspread.errors import InputError
from tagspread.report.charts import CHARTS, TOPIC_CHARTS

NEED_GROUPS = {"groups", "group_contrasts", "categories", "category_contrasts"}


@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_is_valid_altair_with_a_title_and_its_rows(demo_study, large_study, name):
    folder, topic = (large_study, "scotus") if name in NEED_GROUPS else (demo_study, "walkout")
    chart = open_study(folder).chart(name, topic if name in TOPIC_CHARTS else None)
    assert isinstance(chart, alt.TopLevelMixin)
    svg = vl_convert.vegalite_to_svg(chart.to_dict(validate=False), allowed_base_urls=[])
    title = CHARTS[name].title
    assert f">{f'#{topic}: ' if name in TOPIC_CHARTS else ''}{title}<" in svg
    assert "NaN" not in svg
    assert svg.count("<path") > 3


def test_chart_takes_any_spelling_and_an_attribute_and_says_what_is_wrong(large_study):
    study = open_study(large_study)
    groups = study.chart("groups", "#SCOTUS", attribute="region").to_dict()["datasets"]["groups"]
    assert [row["label"][0] for row in groups] == list("abcdefg")
    with pytest.raises(InputError, match="It has: party, region"):
        study.chart("groups", "scotus", attribute="age")
    with pytest.raises(InputError, match="With a topic, choose one of: timeline"):
        study.chart("shares")
    with pytest.raises(InputError, match="#vague has nothing to draw"):
        study.chart("groups", "vague")
    with pytest.raises(InputError, match="adopted #nosuchtag"):
        study.cascade("nosuchtag")


def test_cascade_has_every_adopter_and_the_sources_that_the_model_names(demo_study):
    study = open_study(demo_study)
    graph = study.cascade("#Walkout")
    assert nx.is_directed_acyclic_graph(graph)
    adopters = study.sql("select user_id from adoptions where topic = 'walkout'")["user_id"]
    assert set(graph) == set(adopters.to_pylist())
    assert all(label.startswith("demo") for _, label in graph.nodes(data="label"))
    sources = study.sql(
        "from adoption_sources join classifications using (topic, user_id)"
        " where topic = 'walkout' and mechanism <> 'spontaneous'"
    ).to_pylist()
    expected = {(row["source_id"], row["user_id"]): row["probability"] for row in sources}
    assert nx.get_edge_attributes(graph, "probability") == pytest.approx(expected)


def test_neither_the_package_nor_the_report_step_imports_altair():
    code = (
        "import sys, tagspread; assert not {'networkx', 'pydantic'} & set(sys.modules);"
        " import tagspread.report.page, tagspread.report.picture;"
        " assert 'altair' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
