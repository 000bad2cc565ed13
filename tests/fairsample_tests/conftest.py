from pathlib import Path

import pytest
from fairsample_tests.helpers import LeastSquares


def pytest_collection_modifyitems(items):
    # Most small searches miss 0.8. The tests of that warning ask for it with pytest.warns.
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.filterwarnings("ignore:On the final split"))


@pytest.fixture(scope="module", autouse=True)
def quick_intervals():
    """Fewer draws blur an interval's last digit, and halve the time of a small search."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fairsample._scores._INTERVAL_DRAWS", 1000)
        yield


@pytest.fixture
def fits(monkeypatch):
    """The rows and fit parameters of every fit of LeastSquares in this process."""
    seen = []
    fit = LeastSquares.fit

    def recording(self, X, y, **params):
        seen.append((X, params))
        return fit(self, X, y)

    monkeypatch.setattr(LeastSquares, "fit", recording)
    return seen


@pytest.fixture(scope="session")
def cluster():
    """A Dask cluster on loopback whose worker is a process of its own."""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster
