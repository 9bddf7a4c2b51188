"""`replication.html`: the paper's figures, drawn from the measured results."""

from tagspread.deciles.charts import decile_grid_chart, waiting_times_chart
from tagspread.pages.render import render_page
from tagspread.replication import accuracy_charts, model_charts
from tagspread.replication.sizes import HEADLINE_CUT
from tagspread.simulation.calibration import published_calibration
from tagspread.warehouse.database import Database


def replication_page(db: Database) -> str:
    """The page, from views of the replication tables."""
    # Experiment 5's queries read these two, here made of held-out simulated adoptions.
    db.view("replication/page/labelled_estimates")
    db.view("replication/page/waits")
    grid = db.fetch("deciles/decile_grid", by_topic=False, named_topics=[])
    db.view("replication/page/panels")
    db.view("replication/headlines")
    return render_page(
        "tagspread.replication",
        "replication.html",
        summary=db.fetch("replication/page/summary"),
        comparison=accuracy_charts.published_and_measured(db.fetch("replication/page/comparison")),
        heat_maps=accuracy_charts.heat_maps(db.fetch("replication/page/heat_maps")),
        confusions=accuracy_charts.confusion_matrices(db.fetch("replication/page/confusions")),
        cuts=db.fetch("replication/page/cuts"),
        recalls=accuracy_charts.recall_by_cut(db.fetch("replication/page/recall_by_quintile")),
        distributions={
            experiment: model_charts.feature_distributions(
                db.fetch("replication/page/percentiles", experiment=experiment)
            )
            for experiment in (2, 4)
        },
        best_three=model_charts.best_three(db.fetch("replication/page/best_three")),
        subsets=db.fetch("replication/page/subsets"),
        curves=model_charts.spreading_curves(db.fetch("replication/page/curves")),
        calibration=model_charts.calibration_charts(published_calibration(HEADLINE_CUT)),
        decile_grid=decile_grid_chart(grid),
        waiting_times=waiting_times_chart(db.fetch("deciles/waiting_times")),
    )
