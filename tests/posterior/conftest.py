import pytest

from tagspread.posterior.in_memory import posterior_of
from tests.posterior.studies import QUICK, small_cascade


@pytest.fixture(scope="session")
def small():
    return small_cascade()


@pytest.fixture(scope="session")
def small_fit(small):
    return posterior_of(*small, QUICK)
