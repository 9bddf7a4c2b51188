"""After any sequence of changes and runs, what is shown as current is what a fresh study has."""

import os
import shutil
import tempfile
from pathlib import Path

import dagster as dg
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tagspread import open_study
from tagspread.dagster_project.mirror import mirror
from tagspread.warehouse.store import Store
from tests.warehouse import toy, toy_definitions
from tests.warehouse.test_dagster_runs import instance_of, run, write

selections = st.sets(st.sampled_from(toy.NAMES), min_size=1)


class OneTruth(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        os.environ["TAGSPREAD_STUDY"] = str(self.root)
        self.numbers, self.seed, self.days, self.failed_run = [1, 2], 0, 7, None
        run(self.root, "1 2")
        self.instance = instance_of(self.root)
        self.definitions = toy_definitions.definitions(self.root)

    def teardown(self):
        del os.environ["TAGSPREAD_STUDY"]
        self.instance.dispose()
        shutil.rmtree(self.root)

    def fresh(self):
        shifted = sorted(number + self.seed for number in self.numbers)
        scaled = [number * self.days for number in shifted]
        return {"numbers": sorted(self.numbers), "shifted": shifted, "scaled": scaled}

    def save(self):
        """Write the files, and let the sensor look at them."""
        settings = f"seed = {self.seed}\nwindows.days = {self.days}"
        write(self.root, " ".join(map(str, self.numbers)), settings)
        mirror(self.instance, Store.at(self.root), toy.STEPS)

    def execute(self, names, **options):
        job = dg.reconstructable(toy_definitions.job)
        with dg.execute_job(job, self.instance, **options) as result:
            self.failed_run = None if result.success else (result.run_id, names)
            made = {event.asset_key.path[0] for event in result.get_asset_materialization_events()}
        if result.success:
            assert names <= made
            assert all(self.synced()[name] for name in made & {*toy.NAMES})
        else:
            assert not made
        return result.success

    def synced(self):
        return toy_definitions.synced(self.instance, self.definitions, toy.NAMES)

    @rule(numbers=st.sampled_from([[1, 2], [2, 1], [3], [-1, 5]]))
    def change_the_file(self, numbers):
        self.numbers = numbers
        self.save()

    @rule(seed=st.sampled_from([0, 2]), days=st.sampled_from([7, 3]))
    def change_the_settings(self, seed, days):
        self.seed, self.days = seed, days
        self.save()

    @rule(names=selections)
    def materialise(self, names):
        passed = self.execute(names, asset_selection=[*map(dg.AssetKey, names)])
        assert passed == (names == {"numbers"} or min(self.fresh()["shifted"]) > 0)

    @rule(names=selections, days=st.sampled_from([2, 5]))
    def fail_on_the_way(self, names, days):
        self.change_the_settings(self.seed, days)
        (self.root / "fail").touch()
        self.execute(names | {"page"}, asset_selection=[*map(dg.AssetKey, names | {"page"})])
        (self.root / "fail").unlink()

    @precondition(lambda self: self.failed_run)
    @rule()
    def reexecute_from_failure(self):
        run_id, names = self.failed_run
        options = dg.ReexecutionOptions.from_failure(run_id, self.instance)
        keys = [*map(dg.AssetKey, names)]
        passed = self.execute(names, reexecution_options=options, asset_selection=keys)
        assert passed == (min(self.fresh()["shifted"]) > 0)

    @invariant()
    def current_tables_are_those_of_a_fresh_study_and_dagster_agrees(self):
        status, synced, fresh = toy.status(self.root), self.synced(), self.fresh()
        assert status == {name: synced[name] for name in fresh}
        for name in filter(status.get, fresh):
            assert open_study(self.root).table(name)["value"].to_pylist() == fresh[name]
        page = (self.root / "page.html").read_text()
        assert ("outdated" not in page) == synced["page"]
        assert not synced["page"] or f"<main>{sum(fresh['scaled'])}</main>" in page


TestOneTruth = OneTruth.TestCase
TestOneTruth.settings = settings(max_examples=3, stateful_step_count=16, phases=[Phase.generate])
