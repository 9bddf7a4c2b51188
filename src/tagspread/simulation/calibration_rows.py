"""A calibration as rows of the table `calibration`, and back."""

import numpy as np
import pyarrow as pa

from tagspread.simulation.calibration import Calibration
from tagspread.warehouse.database import Database

_BY_CLASS = ("degree", "activity_mean", "activity_std", "log_beta_mean", "log_beta_std")


def calibration_rows(calibration: Calibration, scope: str, source: str) -> pa.Table:
    classes = len(calibration.degree)
    return pa.table(
        {
            "scope": [scope] * classes,
            "source": [source] * classes,
            **{name: getattr(calibration, name) for name in _BY_CLASS},
            "beta_max": [calibration.beta_max] * classes,
            "phi_percentiles": [calibration.phi_percentiles] * classes,
        }
    )


def read_calibrations(db: Database) -> dict[str, Calibration]:
    """The table `calibration`, by scope."""
    return {
        row["scope"]: Calibration(
            **{name: np.array(row[name]) for name in _BY_CLASS},
            beta_max=row["beta_max"],
            phi_percentiles=np.array(row["phi_percentiles"]),
        )
        for row in db.fetch("simulation/calibrations").to_pylist()
    }
