"""Every figure that the page shows is the one that SQL gives."""

import base64
import re

import pytest

from tagspread import open_study
from tagspread.report.charts import TOPIC_CHARTS
from tagspread.terms import MECHANISMS
from tagspread.warehouse.store import Store
from tests.report.pages import (
    charts,
    drawn,
    labels,
    open_published,
    points,
    says,
    tooltip,
    with_interval,
)


def rows(study, query):
    return open_study(study).sql(query).to_pylist()


def numbers(text):
    return [float(n.replace(",", "")) for n in re.findall(r"(?<![\w.])\d[\d,]*(?:\.\d+)?", text)]


def test_topic_states_its_shares_and_counts(visit, demo_study):
    page = open_published(visit(demo_study, "bikeweek"))
    [topic] = rows(demo_study, "from topics where topic = 'bikeweek'")
    assert (says(page, "verdict"), says(page, "reason")) == (topic["verdict"], topic["reason"])
    names = {"social": "Contagion", **{name: name.title() for name in MECHANISMS}}
    assert labels(page, "shares") == [
        f"{points(topic['reposted_from_followee'])}% seen",
        *(f"{title} {points(topic[name])}%" for name, title in names.items()),
        *(f"{points(topic[f'{name}_low'])} to {points(topic[f'{name}_high'])}%" for name in names),
    ]
    assert numbers(says(page, "facts")) == [topic["adopters"], topic["ego_adopters"]]
    assert f" {points(topic['followee_coverage'])}% " in says(page, "coverage")
    forest = [float(points(topic[f"forest_{name}"])) for name in MECHANISMS]
    assert numbers(says(page, "forest"))[1:4] == forest

    [seen] = rows(
        demo_study,
        """select count(*) filter (reposted_from_followee) as passed, count(p_simple) as explained,
            count(*) filter (not is_repost) as own, strftime(min(adopted_at), '%-d %B %Y') as first,
            mode(strftime(adopted_at, '%-d %B %Y')) as peak
        from adoptions left join classifications using (topic, user_id) where topic = 'bikeweek'""",
    )
    others = topic["adopters"] - seen["passed"] - seen["own"]
    sentence = says(page, "seen")
    assert numbers(sentence)[:4] == [topic["adopters"], seen["passed"], others, seen["own"]]
    assert f"on {seen['first']}, and the peak was on {seen['peak']}," in sentence
    assert numbers(says(page, "explained")) == [seen["explained"]]

    drivers = rows(
        demo_study,
        """select handle, adoptions_lost, reposted_by, i.followers, adoption_order
        from cascade_influence as i join users using (user_id) where topic = 'bikeweek'
        order by adoptions_lost desc limit 8""",
    )
    for shown, driver in zip(page.locator("#topic-drivers tbody tr").all(), drivers, strict=True):
        handle, *figures = driver.values()
        assert shown.inner_text().startswith(f"@{handle}")
        assert numbers(shown.inner_text()) == pytest.approx(figures, abs=0.5)


def test_every_chart_of_a_topic_answers_the_pointer_with_its_row(visit, demo_study):
    page = open_published(visit(demo_study, "bikeweek"))
    assert set(charts(page)) >= set(TOPIC_CHARTS) - {"groups", "group_contrasts"}
    tips = {chart: tooltip(page, chart, -1) for chart in charts(page)}
    assert not re.search("NaN|undefined|null|Invalid", str(tips))

    def last(table, order, where="true"):
        query = f"from {table} where topic = 'bikeweek' and {where} order by {order} desc limit 1"
        return rows(demo_study, query)[0]

    def near(chart, row, name, scale=1, **tolerance):
        expected = [scale * row[name + end] for end in ("", "_low", "_high")]
        return numbers(tips[chart]["estimate"]) == pytest.approx(expected, **tolerance)

    assert near("fading", last("fading_curves", "age_to_minutes"), "weight", rel=0.05)
    assert near(
        "reinforcement", last("reinforcement_curves", "source_number"), "chance", 100, rel=0.05
    )
    point = last("exposure_curves", "egos", f"infected_count = {tips['exposure']['followees']}")
    assert near("exposure", point, "chance", 100, abs=0.05)
    cell = last("topic_decile_grids", "(beta_decile, phi_decile)")
    assert int(tips["topic_grid"]["adoptions"]) == cell["adoptions"]
    assert float(tips["topic_grid"]["certainty"]) == pytest.approx(cell["certainty"], abs=0.0051)

    length = says(page, "bars").split(".")[0].removeprefix("Each bar covers ")
    opens = f"strptime('{tips['timeline']['from (UTC)']}', '%d %b %Y, %H:%M')"
    [bar] = rows(
        demo_study,
        f"""select count(*) as adoptions
        from adoptions left join classifications using (topic, user_id) where topic = 'bikeweek'
        and reposted_from_followee and adopted_at >= {opens}
        and adopted_at < {opens} + interval '{length}'""",
    )
    assert tips["timeline"]["kind"] == "repost of a followee"
    assert int(tips["timeline"]["adoptions"]) == bar["adoptions"]

    [source] = rows(
        demo_study,
        f"""select arg_max(sources.handle, probability) as handle
        from adoption_sources join users using (user_id)
        join users as sources on sources.user_id = source_id
        where topic = 'bikeweek' and '@' || users.handle = '{tips["cascade"]["user"]}'""",
    )
    assert tips["cascade"]["from"].startswith(f"@{source['handle']}, ")


def test_overview_and_list_round_each_share_once(visit, large_study):
    page = visit(large_study)
    fitted = rows(large_study, "from topics where fitted order by adopters desc")
    assert labels(page, "largest_topics") == [
        *(f"#{topic['topic']}" for topic in fitted[:15]),
        *(with_interval(topic, "social") for topic in fitted[:15]),
    ]
    shares = page.locator("#topic-list .share").all_inner_texts()
    assert shares == [f"{points(topic['social'])}%" for topic in fitted]
    assert shares[0] == "82%"
    above = sum(topic["social_low"] > 0.5 for topic in fitted)
    below = sum(topic["social_high"] < 0.5 for topic in fitted)
    assert numbers(page.inner_text("#overview-view .answer")) == [22, 226, 95, above, below]
    counts = page.locator("#verdict-counts span").all_inner_texts()
    assert counts[-2:] == ["undetermined 1", "not fitted 204"]

    assert page.locator("[data-chart=all_topics] .mark-symbol.role-mark path").count() == 22
    tip = tooltip(page, "all_topics", 3)
    [pointed] = [topic for topic in fitted if f"#{topic['topic']}" == tip["topic"]]
    assert tip["contagion"] == with_interval(pointed, "social")
    page.mouse.down()
    page.mouse.up()
    assert says(drawn(page), "label") == tip["topic"]


def test_groups_and_categories_are_compared_by_the_chosen_attribute(visit, large_study):
    def compare(chart, query, name, unit):
        expected = rows(large_study, query)
        figures = [with_interval(row, name, unit) for row in expected]
        shown = [text.removeprefix("+") for text in labels(page, chart)]
        assert shown == [row["label"] for row in expected] + figures
        assert tooltip(page, chart)["estimate"].endswith(figures[0])

    page = visit(large_study)
    shares = "select *, {} as label from category_shares where attribute = '{}' order by label"
    compare("categories", shares.format("category", "all"), "social", "%")
    page.select_option("article:visible select", "party")
    drawn(page)
    compare("categories", shares.format("category || ' · ' || value", "party"), "social", "%")
    contrasts = """select *, 'campaign − news · ' || value as label from category_contrasts
        where attribute = 'party' order by label"""
    compare("category_contrasts", contrasts, "difference", "")

    page.click("#topic-list >> text=scotus")
    assert "did not converge" in says(drawn(page), "unconverged")
    assert "group_contrasts" not in charts(page)
    page.select_option("article:visible select", "region")
    drawn(page)
    groups = """select *, value || ' (n = ' || adopters || ')' as label from group_shares
        where attribute = 'region' order by value"""
    compare("groups", groups, "social", "%")
    among_the_largest = """select *, first || ' − ' || second as label from group_contrasts
        where attribute = 'region' and second <= 'e' order by label"""
    compare("group_contrasts", among_the_largest, "difference", "")


def test_overview_names_the_study_and_keeps_the_forest_apart(visit, demo_study):
    page = visit(demo_study)
    assert re.search(r"Study demo, run \w+ .* tagspread \d", page.inner_text(".stamp"))
    assert "generated" in page.inner_text("#study-note")
    assert "forest" not in page.inner_text("main")
    fitness = {row["measure"]: row["value"] for row in rows(demo_study, "from data_fitness")}
    assert page.locator(".tiles dd").all_inner_texts() == [
        *(f"{fitness[name]:,.0f}" for name in ("posts", "authors", "egos_with_posts")),
        *(f"{points(fitness[name])}%" for name in ("followee_coverage", "untagged_share")),
    ]
    open_published(page)
    [cell] = rows(demo_study, "from decile_grid order by beta_decile, phi_decile limit 1")
    assert int(tooltip(page, "study_grid")["adoptions"]) == cell["adoptions"]
    wait = tooltip(page, "waits")
    [row] = rows(
        demo_study,
        f"""from waiting_times where source = '{wait["source"]}'
        and mechanism = '{wait["mechanism"]}' and wait_from = {wait["wait_from"]}""",
    )
    assert int(wait["adoptions"]) == row["adoptions"]


def test_dagster_gets_a_small_picture_of_the_largest_topics(demo_study):
    [markdown] = Store.at(demo_study).manifest()["steps"]["report"]["charts"].values()
    png = base64.b64decode(markdown.removeprefix("![chart](data:image/png;base64,")[:-1])
    assert png.startswith(b"\x89PNG")
    assert 5_000 < len(png) < 100_000
