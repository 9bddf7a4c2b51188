"""Which first uses of a topic are fresh adoptions."""

from tagspread.settings.windows import PeriodSettings
from tagspread.warehouse.database import Database


def set_period(db: Database, period: PeriodSettings) -> None:
    """Make `windows/adoptions` follow the study period. Without this call, it has no bounds."""
    for name, value in period.model_dump().items():
        db.connection.execute(f"set variable period_{name} = $value", {"value": value})
