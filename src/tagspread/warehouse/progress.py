"""How a run tells whoever started it how far it is."""

from tagspread.warehouse.records import StepRecord


class Progress:
    """Hears of a run's progress and says nothing. The command line has a subclass that draws it."""

    def waiting(self) -> None:
        """Another run holds the study."""

    def warn(self, text: str) -> None:
        """The run has found something amiss with the study, and goes on."""

    def started(self, step: str) -> None:
        """A step has begun."""

    def advanced(self, label: str, done: int, total: int) -> None:
        """So many of the step's tasks are done."""

    def finished(self, record: StepRecord, reused: bool) -> None:
        """A step has ended, with new results or with those of an earlier run."""
