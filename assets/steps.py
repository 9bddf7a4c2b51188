"""How a stage's module declares a step."""

from collections.abc import Callable, Sequence

from tagspread.warehouse.context import Build
from tagspread.warehouse.declaration import Table
from tagspread.warehouse.step import Step, Watch
from tagspread.warehouse.versions import source_files

__all__ = ["Build", "step"]

# Small modules that any stage may use, and that are therefore part of every step's code.
SHARED_CODE = ("compiled", "randomness", "terms", "text")


def step(
    *,
    makes: Sequence[Table] = (),
    needs: Sequence[Table] = (),
    settings: Sequence[str] = (),
    uses: Sequence[str] = (),
    watches: Watch | None = None,
    daily: bool = True,
    shows: str | None = None,
) -> Callable[[Callable[[Build], None]], Step]:
    """Make a step of a function that writes the tables in `makes`.

    The step is redone when its own stage's folder, SQL or asset module changes. `uses` names the
    code of other stages that it runs: a package with its SQL (`windows`), a module
    (`simulation.timelines`) or a query (`sql.windows.adoptions`). `Step` explains the rest.
    """

    def declare(build: Callable[[Build], None]) -> Step:
        stage = build.__module__.rpartition(".")[2]
        return Step(
            build,
            name=build.__name__,
            stage=stage,
            makes=tuple(makes),
            needs=tuple(needs),
            settings=tuple(settings),
            watches=watches,
            daily=daily,
            shows=shows,
            code=(*_own_code(stage), *uses),
        )

    return declare


def _own_code(stage: str) -> tuple[str, ...]:
    return *filter(source_files, (f"assets.{stage}", stage, f"papers.{stage}")), *SHARED_CODE
