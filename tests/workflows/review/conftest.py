import numpy as np
import pandas as pd
import pytest

import lfitx


@pytest.fixture(scope="session")
def staff():
    """Synthetic pay. Women get 8% less, and so do people of origin b."""
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "badge": [f"E{n:04}" for n in range(600)],
            "sex": rng.choice(["female", "male"], 600),
            "origin": rng.choice(["a", "b"], 600, p=[0.6, 0.4]),
            "job": rng.choice(["office", "sales", "works"], 600),
            "years": rng.integers(30, size=600),
        }
    )
    logs = 10.4 + 0.01 * frame["years"] + 0.2 * (frame["job"] == "sales") + rng.normal(0, 0.08, 600)
    logs -= 0.08 * (frame["sex"] == "female") + 0.08 * (frame["origin"] == "b")
    return frame.assign(salary=np.exp(logs).round())


@pytest.fixture(scope="session")
def pay(staff):
    options = {"by": "job", "controls": "years", "id": "badge", "engine": "python"}
    return lfitx.review(staff, "salary", protected="sex", **options)


@pytest.fixture(scope="session")
def loans():
    frame = lfitx.datasets.make_loans(6_000, penalty=0.3)
    frame["file"] = [f"L-{n}" for n in range(len(frame), 0, -1)]
    return frame


@pytest.fixture(scope="session")
def refused(loans):
    options = {"protected": "sex", "favorable": "yes", "id": "file", "engine": "python"}
    return lfitx.review(loans, "approved", **options)
