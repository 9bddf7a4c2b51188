"""`replication.html`: the paper's figures, drawn from the measured results."""

from tagspread.papers.andres2025 import accuracy_charts, model_charts
from tagspread.papers.andres2025.sizes import HEADLINE_CUT
from tagspread.report.forest_charts import decile_grid_chart, waiting_times_chart
from tagspread.report.render import render_page
from tagspread.simulation.calibration import published_calibration
from tagspread.warehouse.database import Database


def replication_page(db: Database) -> str:
    """The page, from views of the replication tables."""
    # Experiment 5's queries read these two, here made of held-out simulated adoptions.
    db.view("papers/andres2025/page/labelled_estimates")
    db.view("papers/andres2025/page/waits")
    grid = db.fetch("papers/andres2025/deciles/decile_grid", by_topic=False, named_topics=[])
    db.view("papers/andres2025/page/panels")
    db.view("papers/andres2025/headlines")
    return render_page(
        "tagspread.papers.andres2025",
        "replication.html",
        summary=db.fetch("papers/andres2025/page/summary"),
        comparison=accuracy_charts.published_and_measured(
            db.fetch("papers/andres2025/page/comparison")
        ),
        heat_maps=accuracy_charts.heat_maps(db.fetch("papers/andres2025/page/heat_maps")),
        confusions=accuracy_charts.confusion_matrices(
            db.fetch("papers/andres2025/page/confusions")
        ),
        cuts=db.fetch("papers/andres2025/page/cuts"),
        recalls=accuracy_charts.recall_by_cut(
            db.fetch("papers/andres2025/page/recall_by_quintile")
        ),
        distributions={
            experiment: model_charts.feature_distributions(
                db.fetch("papers/andres2025/page/percentiles", experiment=experiment)
            )
            for experiment in (2, 4)
        },
        best_three=model_charts.best_three(db.fetch("papers/andres2025/page/best_three")),
        subsets=db.fetch("papers/andres2025/page/subsets"),
        curves=model_charts.spreading_curves(db.fetch("papers/andres2025/page/curves")),
        calibration=model_charts.calibration_charts(published_calibration(HEADLINE_CUT)),
        decile_grid=decile_grid_chart(grid),
        waiting_times=waiting_times_chart(db.fetch("papers/andres2025/deciles/waiting_times")),
    )
