"""The contagion paper's experiments 1 to 4. They need no input files and are not run daily."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from operator import call

from tagspread.assets.steps import Build, step
from tagspread.papers.andres2025.activity import (
    activity_features,
    activity_trials,
)
from tagspread.papers.andres2025.curves import spreading_curves
from tagspread.papers.andres2025.families import family_trials
from tagspread.papers.andres2025.features import network_features
from tagspread.papers.andres2025.graph_file import graph_version
from tagspread.papers.andres2025.networks import Repeat, network_trials
from tagspread.papers.andres2025.real_graph import read_graph
from tagspread.papers.andres2025.sizes import CUTS, HEADLINE_CUT, NOTEBOOK_STOP_SHARE, Sizes
from tagspread.papers.andres2025.stars import analytic_trials, star_trials
from tagspread.papers.andres2025.tables import (
    ACTIVITY_TRIALS,
    ERDOS_RENYI_TRIALS,
    FAMILY_TRIALS,
    MODEL_TRIALS,
    REAL_GRAPH_TRIALS,
    REPLICATION,
    REPLICATION_ADOPTIONS,
    REPLICATION_CONFUSIONS,
    REPLICATION_CURVES,
    REPLICATION_FEATURES,
    REPLICATION_SUBSETS,
    REPLICATION_SUMMARY,
    REPLICATION_VARIANTS,
    STAR_TRIALS,
)
from tagspread.simulation.network import Network, clustered_network
from tagspread.synchronous.population import GRAPH_MODELS
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.records import Row
from tagspread.warehouse.rows import as_arrow

PAGE = "replication.html"

MODELS = ["simulation", "synchronous", "forest.model", "windows"]

experiment = partial(step, settings=["seed", "replication"], uses=MODELS, daily=False)


@experiment(makes=[STAR_TRIALS])
def experiment_1(build: Build) -> None:
    """The likelihood on stars, simulated and in closed form."""
    settings = build.settings.replication
    repeats = [
        partial(star_trials, settings.star_egos, number, build.rng("stars", number))
        for number in range(Sizes.of(settings).repeats)
    ]
    _write(build, STAR_TRIALS, analytic_trials(), *build.map(call, repeats, "Experiment 1"))


@experiment(makes=[ERDOS_RENYI_TRIALS])
def experiments_2_and_3(build: Build) -> None:
    """The likelihood, the forest and the ceiling on Erdős–Rényi graphs, by stopping rule."""
    repeats = _repeats(build, "erdos_renyi")
    _write(build, ERDOS_RENYI_TRIALS, *build.map(network_trials, repeats, "Experiments 2 and 3"))


@experiment(makes=[MODEL_TRIALS])
def other_graph_models(build: Build) -> None:
    """Experiments 2 and 3 on Barabási–Albert, Watts–Strogatz and block model graphs."""
    models = [model for model in GRAPH_MODELS if model != "erdos_renyi"]
    full = build.settings.replication.full
    repeats = [repeat for model in models if full for repeat in _repeats(build, model)]
    _write(build, MODEL_TRIALS, *build.map(network_trials, repeats, "Other graph models"))


@experiment(makes=[REAL_GRAPH_TRIALS], uses=[*MODELS, "ingest", "collect"], watches=graph_version)
def real_graph(build: Build) -> None:
    """Experiments 2 and 3 on the graph that the settings name, stopped at 90% as in the paper."""
    graph = read_graph(build.settings, build.root)
    repeats = _repeats(build, "real", [NOTEBOOK_STOP_SHARE], graph) if graph else []
    _write(build, REAL_GRAPH_TRIALS, *build.map(network_trials, repeats, "The real graph"))


@experiment(makes=[FAMILY_TRIALS])
def classifier_families(build: Build) -> None:
    """One repeat of experiment 2 with eight other families of classifier."""
    full = build.settings.replication.full
    repeats = [repeat for repeat in _repeats(build, "erdos_renyi") if full and repeat.number == 0]
    _write(build, FAMILY_TRIALS, *build.map(family_trials, repeats, "Classifier families"))


@experiment(makes=[ACTIVITY_TRIALS, REPLICATION_ADOPTIONS])
def experiment_4(build: Build) -> None:
    """The forest on activity-driven runs, under each of the four cuts."""
    sizes = Sizes.of(build.settings.replication)
    network = clustered_network(sizes.activity_users, build.rng("clustered"))
    cuts = [
        partial(activity_trials, network, cut, sizes.activity_rows, build.rng("activity", cut))
        for cut in CUTS
    ]
    trials, adoptions = zip(*build.map(call, cuts, "Experiment 4"), strict=True)
    _write(build, ACTIVITY_TRIALS, *trials)
    build.write(REPLICATION_ADOPTIONS, adoptions[CUTS.index(HEADLINE_CUT)])


@experiment(makes=[REPLICATION_SUBSETS, REPLICATION_FEATURES], needs=[REPLICATION_ADOPTIONS])
def feature_subsets(build: Build) -> None:
    """The best features in experiments 2 and 4, and how each is distributed by mechanism."""
    settings = build.settings.replication
    repeat = _repeats(build, "erdos_renyi", [settings.stop_share])[0]
    simulated = build.db.fetch("papers/andres2025/activity_adoptions")
    searches = [
        partial(network_features, repeat, Sizes.of(settings).subset_sizes),
        partial(activity_features, simulated, [3], build.rng("activity_features")),
    ]
    subsets, percentiles = zip(*build.map(call, searches, "Feature subsets"), strict=True)
    _write(build, REPLICATION_SUBSETS, *subsets)
    _write(build, REPLICATION_FEATURES, *percentiles)


@experiment(makes=[REPLICATION_CURVES], settings=["seed"])
def pure_mechanisms(build: Build) -> None:
    """The spreading curve of each mechanism on its own."""
    _write(build, REPLICATION_CURVES, spreading_curves(build.rng("curves")))


@step(
    makes=[REPLICATION, REPLICATION_VARIANTS, REPLICATION_CONFUSIONS, REPLICATION_SUMMARY],
    needs=[
        STAR_TRIALS,
        ERDOS_RENYI_TRIALS,
        MODEL_TRIALS,
        REAL_GRAPH_TRIALS,
        FAMILY_TRIALS,
        ACTIVITY_TRIALS,
    ],
    settings=["replication"],
    daily=False,
)
def replication(build: Build) -> None:
    """Every experiment's accuracy and confusion matrices, beside the published figures."""
    stop_share = build.settings.replication.stop_share
    build.db.view("papers/andres2025/trials")
    build.db.view("papers/andres2025/published")
    build.write_query(REPLICATION_CONFUSIONS, "papers/andres2025/replication_confusions")
    build.write_query(
        REPLICATION_VARIANTS,
        "papers/andres2025/replication_variants",
        stop_share=stop_share,
        cut=HEADLINE_CUT,
    )
    build.write_query(REPLICATION, "papers/andres2025/replication")
    build.write_query(REPLICATION_SUMMARY, "papers/andres2025/replication_summary")


@step(
    makes=[],
    needs=[
        REPLICATION,
        REPLICATION_CONFUSIONS,
        REPLICATION_SUMMARY,
        REPLICATION_ADOPTIONS,
        REPLICATION_SUBSETS,
        REPLICATION_FEATURES,
        REPLICATION_CURVES,
    ],
    uses=[*MODELS, "report"],
    daily=False,
    shows=PAGE,
)
def replication_charts(build: Build) -> None:
    """The paper's figures, drawn from these results on one page."""
    # Altair is slow to import, and every run imports this module.
    from tagspread.papers.andres2025.page import replication_page

    (build.folder / PAGE).write_text(replication_page(build.db), encoding="utf-8")


def _repeats(
    build: Build, network: str, stop_shares: Sequence[float] = (), graph: Network | None = None
) -> list[Repeat]:
    settings = build.settings.replication
    sizes = Sizes.of(settings)
    return [
        Repeat(
            network,
            stop_share,
            number,
            settings.training_rows,
            build.rng(network, stop_share, number),
            graph,
        )
        for stop_share in stop_shares or sizes.stop_shares
        for number in range(sizes.repeats)
    ]


def _write(build: Build, table: Table, *parts: Iterable[Row]) -> None:
    build.write(table, as_arrow(table, chain(*parts)))
