import pytest
from workflows.audit.helpers import applicants

import lfitx


@pytest.fixture(scope="session")
def hiring():
    """Synthetic applicants with a biased score, a fair one and a proxy for gender."""
    frame, scores = applicants(600, proxy=0.6)
    return frame.assign(score=scores["gender_biased_score"], fair=scores["blind_score"])


@pytest.fixture(scope="session")
def options():
    roles = {"protected": ["gender", "ethnicity"], "baseline": "fair", "truth": "fair"}
    return roles | {"hide_below": 0}


@pytest.fixture(scope="session")
def result(hiring, options):
    return lfitx.audit(hiring, "score", **options)


@pytest.fixture(scope="session")
def report(result):
    return result.to_dict()
