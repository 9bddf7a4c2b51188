import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from tagspread.errors import InputError
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.own_calibration import own_calibration


def draw(degree, percentile=80, **options):
    degrees, rng = np.full(20_000, degree), np.random.default_rng(0)
    return published_calibration(percentile).draw_traits(degrees, rng, **options)


def test_published_traits_follow_the_papers_fits():
    traits = draw(20)
    activity, log_beta = 165.6 * np.log(20) - 25.3, np.log(10.1 * 20**-1.2) - 0.5
    expected = [
        (traits.activity, stats.truncnorm(-1.25, np.inf, activity, 0.8 * activity)),
        (np.log(traits.beta), stats.truncnorm(-np.inf, np.log(0.017) - log_beta, log_beta)),
        (traits.phi, stats.truncexpon(0.18 * 8.1, scale=1 / 8.1)),
    ]
    for values, distribution in expected:
        assert stats.kstest(values, distribution.cdf).statistic < 0.015


@pytest.mark.parametrize(
    ("percentile", "beta", "phi"), [(40, 0.0024, 0.06), (80, 0.017, 0.18), (100, 0.5, 0.67)]
)
def test_traits_reach_the_cut_and_stay_below_it_even_at_degree_one(percentile, beta, phi):
    traits = draw(1, percentile)
    assert 0.95 * beta < traits.beta.max() <= beta * (1 + 1e-12)
    assert 0.95 * phi < traits.phi.max() <= phi
    assert min(traits.beta.min(), traits.activity.min()) > 0


@pytest.mark.parametrize("share", [0, 0.2, 1])
def test_any_share_of_users_can_be_complex(share):
    assert draw(5, complex_share=share).is_complex.mean() == pytest.approx(share, abs=0.01)


def test_cut_that_the_paper_does_not_cover_is_refused():
    with pytest.raises(InputError, match="40 to 100"):
        published_calibration(20)


def estimates_and_egos(rows):
    rng = np.random.default_rng(0)
    degree = np.append(rng.choice([4, 64], rows), 5000)
    estimates = {
        "degree": degree,
        "beta": rng.lognormal(-np.log(degree) - 2, 0.5),
        "phi": pa.array(rng.random(rows + 1), mask=rng.random(rows + 1) < 0.5),
    }
    return pa.table(estimates), pa.table({"degree": degree, "weekly_posts": np.log2(degree)})


def test_own_calibration_recovers_each_degree_class_and_absorbs_a_lone_hub():
    estimates, egos = estimates_and_egos(8000)

    calibration = own_calibration(estimates, egos, percentile=60)

    assert calibration.degree == pytest.approx([4, 64], rel=0.01)
    assert calibration.activity_mean == pytest.approx([2, 6], rel=0.01)
    assert calibration.log_beta_mean == pytest.approx(-np.log([4, 64]) - 2, abs=0.03)
    assert calibration.log_beta_std == pytest.approx([0.5, 0.5], abs=0.03)
    assert np.mean(estimates["beta"].to_numpy() <= calibration.beta_max) == pytest.approx(0.6, 0.01)
    assert calibration.phi_percentiles[[50, 100]] == pytest.approx([0.3, 0.6], abs=0.03)


def test_few_adoptions_give_no_calibration():
    assert own_calibration(*estimates_and_egos(120), percentile=80) is None
