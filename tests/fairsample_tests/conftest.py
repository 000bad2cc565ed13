from pathlib import Path

import pytest
from fairsample_tests.helpers import LeastSquares


def pytest_collection_modifyitems(items):
    # Most small searches miss 0.8. The tests of that warning ask for it with pytest.warns.
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.filterwarnings("ignore:On the final split"))
            item.add_marker(pytest.mark.filterwarnings("ignore:The balanced model levels down"))


@pytest.fixture(scope="module", autouse=True)
def quick_intervals():
    """Fewer draws blur an interval's last digit, and halve the time of a small search."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fairsample._intervals._INTERVAL_DRAWS", 1000)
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
