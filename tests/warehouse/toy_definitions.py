"""The toy pipeline as Dagster sees it, made by the same code as a real study's definitions."""

import os

import dagster as dg
from dagster._core.definitions.data_version import CachingStaleStatusResolver
from dagster._core.loader import LoadingContextForTest

from tagspread.dagster_project.definitions import definitions_of
from tagspread.dagster_project.resources import StudyResource
from tests.warehouse import toy


class ToyStudy(StudyResource):
    def steps(self):
        return [*toy.STEPS, toy.PAPER]


def definitions(root):
    return definitions_of(ToyStudy(path=str(root)))


@dg.definitions
def defs():
    return definitions(os.environ["TAGSPREAD_STUDY"])


def job():
    return defs().resolve_job_def("update_study")


def synced(instance, definitions, names):
    """Whether the UI shows each asset as neither missing nor unsynced."""
    graph = definitions.resolve_asset_graph()
    resolver = CachingStaleStatusResolver(instance, graph, LoadingContextForTest(instance))
    return {name: resolver.get_status(dg.AssetKey(name)).name == "FRESH" for name in names}
