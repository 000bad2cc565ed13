"""On varied seeded tables, no sentence disagrees with its own numbers or with a conclusion."""

import re

import numpy as np
import pandas as pd
import pytest
from workflows.audit.helpers import asked

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.findings import findings
from lfitx._audit.first_screen import first_screen
from lfitx._audit.gates import finding_failures

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
GATES = {question.name: question.gate for question in QUESTIONS}
NUMBER = r"([\d,.]*\d)%?(?: points)?( behind| ahead| lower| higher)?"


def varied(seed):
    """Give a table whose outcome, groups, sizes, roles and biases all depend on the seed."""
    rng = np.random.default_rng(seed)
    size = int(rng.choice([40, 150, 400, 800]))
    shares = rng.dirichlet(np.full(rng.integers(2, 5), rng.choice([0.7, 8])))
    race = rng.choice(["White", "Black", "Asian", "Other"][: len(shares)], size, p=shares)
    race[:2] = "White", "Black"
    black = race == "Black"
    frame = pd.DataFrame({"race": race, "age": rng.integers(20, 60, size)})
    frame["job"] = np.where(
        rng.random(size) < 0.3 + 0.3 * black, "clerk", rng.choice(["cook", "pilot"], size)
    )
    frame["merit"] = rng.normal(-rng.choice([0, 0.5]) * black).round(2)
    fair = frame["merit"] - 0.5 * (frame["job"] == "clerk") + rng.normal(size=size)
    where = frame["job"] == "cook" if rng.random() < 0.3 else 1
    score = fair - rng.choice([0, 6, 8, 25]) / size**0.5 * black * where
    options = {"protected": ("race", "age") if seed % 4 == 0 else ("race",), "redraws": 39}
    options |= {"by": ("job",)} if rng.random() < 0.5 else {}
    options |= {"controls": ("merit", "job")} if rng.random() < 0.4 else {}
    if seed % 3 == 0:
        frame["y"] = np.exp(10 + score / 4).round() if seed % 2 else score.round(2)
        options["favorable"] = [None, "higher", "lower"][rng.integers(3)]
    else:
        cut = fair.quantile(rng.choice([0.1, 0.5, 0.8]))
        frame["y"], options["favorable"] = score > cut, True
        if rng.random() < 0.4:
            frame["truth"], options["truth"] = fair + rng.normal(size=size) > cut, "truth"
    return frame, options


def faults(text):
    """Name what is wrong with some sentences, by their own words and numbers alone."""
    for words in re.split(r"(?<=\.) (?=[A-Z])", text):
        if re.search(r"\binf\b|\bnan\b|\bNone\b|\d\.\d{6}|\d{3}\.\d% lower|undefined", words):
            yield "raw", words
        doubted = "be chance" in words and "several tests" not in words
        if doubted and any(float(p) <= 0.05 for p in re.findall(r"p [=<] ([\d.]*\d)", words)):
            yield "chance beside a small p", words
        for before, low, down, high, up in re.findall(
            rf"(.*?)\(95% interval {NUMBER} to {NUMBER}", words
        ):
            low, high = (float(x.replace(",", "")) for x in (low, high))
            is_ratio = bool(re.search(r"ratio (of|is) [\d.]+ $", before))
            if doubted and (not low <= 1 <= high if is_ratio else not (down and up)):
                yield "chance beside an interval that excludes no difference", words
            figures = re.findall(r"(?<![\w.])\d(?:[\d,.]*\d)?", before)
            near = (
                low - max(low, 1) / 90 <= float(x.replace(",", "")) <= high + max(high, 1) / 90
                for x in figures
            )
            if figures and not down and not any(near):
                yield "an interval that holds no figure before it", words


def test_the_checker_sees_each_kind_of_fault():
    for text in (
        "They get 2,128 less (95% interval 464 to 3,793), which could be chance.",
        "That could be chance (p = 0.012).",
        "They are 20.9 points ahead (95% interval 3.1 to 9.0).",
        "People with age (-inf, 30.5] are 514.7% lower.",
    ):
        assert list(faults(text)), text


@pytest.mark.parametrize("seed", range(36))
def test_words_agree_with_their_numbers_and_with_the_conclusions(seed):
    frame, options = varied(seed)
    questions = "cautions groups amounts gaps strata direct where errors proxies"
    report = asked(questions, frame, "y", engine="python", **options)
    found, screen = findings(report), first_screen(report)
    texts = [*map(str, found), *(" ".join(line.story) for line in screen.lines)]
    assert [fault for text in texts for fault in faults(text)] == []

    alerts = {(GATES[x.kind], x.attribute) for x in found if x.severity == "alert"}
    sure = (x for x in found if x.kind == "where" and x.detail and x.detail.p_value <= 0.01)
    alerts |= {("direct", x.attribute) for x in sure}
    whole = {(x.question, x.attribute): x.verdict for x in report.conclusions if x.group is None}
    assert alerts == {key for key, verdict in whole.items() if verdict == "found"}
    assert not any("be chance" in x.headline for x in found if x.severity == "alert")
    if options["favorable"] is None:
        assert "favor" not in " ".join(texts)

    tags = {line.attribute: line for line in screen.lines}
    for name in report.protected:
        assert (tags[name].tag == "found") == any(title == name for _, title in alerts)
        assert tags[name].story or tags[name].tag == "untested"
    verdicts = {x.verdict for x in report.conclusions}
    if screen.headline.startswith("No sign"):
        assert verdicts == {"not found"}
    for gate in {question for question, _ in whole}:
        own = {title: verdict for (question, title), verdict in whole.items() if question == gate}
        passes = "found" not in own.values() and all(
            own[x] == "not found" for x in report.protected
        )
        assert passes == (not list(finding_failures(report, [gate])))
