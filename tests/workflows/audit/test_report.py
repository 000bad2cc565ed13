import base64
import json
import os
import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from release.probes import migrated
from workflows.audit.helpers import counted, key_paths, with_effects

import lfitx
from lfitx import plots
from lfitx._audit.page import audit_page
from lfitx._audit.stored import as_report, report_dict
from lfitx._cli.audit import show_audit

STORED = Path(__file__).with_name("report-format-1.json")
HOSTILE = [
    "<script>window.ran=1</script>",
    '"><img src=cell onerror="window.ran=1">',
    "$x^{$ [red]\x1b[2J",
    "Perú 李 '). halt. %",
]


def test_a_stored_report_of_format_1_still_draws_and_its_keys_are_still_written(report):
    stored = json.loads(STORED.read_text("utf-8"))
    assert (stored["format"], report["format"]) == (1, 2)
    assert key_paths(migrated(stored)) - key_paths(report) == set()
    page = audit_page(as_report(stored))
    places = [page.index(part) for part in ("Findings", "<svg", 'id="search"', 'id="limits"')]
    assert places == sorted(places)
    assert stored["run"]["data_sha256"] in page
    assert not re.search(r"""(src|href)=["'](?!data:|#)""", page)


def test_a_report_reads_back_as_it_was_written(result, report):
    stored = json.loads(STORED.read_text("utf-8"))
    assert report_dict(as_report(stored))["rules"] == stored["rules"]
    assert as_report(json.loads(json.dumps(report))) == result._report
    assert pickle.loads(pickle.dumps(result)) == result
    assert "flips" not in report["protected"]["gender"]
    with pytest.raises(lfitx.InputError, match=r"damaged.*rows"):
        as_report(report | {"rows": "many"})


def test_each_chart_is_a_figure_of_the_reports_numbers(result, report):
    figure = plots.absolute_increment(result)
    names = [label.get_text() for label in figure.axes[0].get_yticklabels()]
    weighted = [bar.get_width() for bar in figure.axes[0].containers[1]]
    assert dict(zip(names, weighted, strict=True)) == report["weighted_aip"]
    assert isinstance(plots.impact_ratios(report, ["gender", "ethnicity"]), Figure)
    with pytest.raises(lfitx.InputError, match="Name one of"):
        plots.proxies(result)
    with pytest.raises(lfitx.InputError, match="newer lfitx"):
        plots.sweep(report | {"format": 3})


@pytest.fixture(scope="module")
def hostile():
    rng = np.random.default_rng(0)
    group, other = rng.integers(4, size=(2, 400))
    frame = pd.DataFrame({HOSTILE[0]: np.array(HOSTILE)[group], "level": other})
    frame["colour"] = rng.choice(["female", "male", *"abcdefgh"], 400)
    frame[HOSTILE[1]] = np.where(rng.random(400) < (group + other) / 6, HOSTILE[0], "no")
    return lfitx.audit(frame, HOSTILE[1], protected=HOSTILE[0], favorable=HOSTILE[0], hide_below=0)


def test_a_cell_stays_text_in_the_terminal(hostile, capsys):
    show_audit(hostile)
    assert "\x1b" not in capsys.readouterr().out + str(hostile) + repr(hostile)


@pytest.fixture
def browser(tmp_path):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"performance": "ALL", "browser": "ALL"})
    flags = ["headless", "no-first-run", f"user-data-dir={tmp_path / 'profile'}"]
    unwanted = ("gpu", "quic", "background-networking", "component-update", "sync")
    flags += [f"disable-{feature}" for feature in unwanted]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options=options, service=service) as driver:
        yield driver


@pytest.mark.needs("chromium", "chromedriver")
def test_the_page_searches_its_rules_offline_and_runs_nothing_from_a_cell(
    hostile, browser, tmp_path
):
    hostile.save(tmp_path)
    address = (tmp_path / "report.html").as_uri()
    browser.get(address)

    def shown():
        cells = "document.querySelectorAll('#rule-table tbody tr:not([hidden]) .rule')"
        return browser.execute_script(f"return Array.from({cells}, cell => cell.textContent)")

    rules = [entry["rule"] for entry in hostile.to_dict()["rules"]]
    assert len(shown()) == 25 < len(rules)
    assert not browser.find_element("id", "search").is_displayed()
    browser.find_element("css selector", "#rules + details summary").click()
    browser.find_element("id", "more").click()
    assert len(shown()) == min(len(rules), 100)
    browser.find_element("id", "search").send_keys("MALE")
    assert len(shown()) == sum("colour = male" in rule for rule in rules) > 0
    assert all("colour = male" in rule for rule in shown())

    assert HOSTILE[1] in browser.find_element("tag name", "h1").text
    assert browser.execute_script("return [window.ran, document.scripts.length]") == [None, 1]
    assert HOSTILE[3] in browser.find_element("css selector", ".chart").get_attribute("textContent")
    assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []
    events = (json.loads(line["message"])["message"] for line in browser.get_log("performance"))
    requests = {
        event["params"]["request"]["url"]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
        and event["params"]["documentURL"] == address
    }
    assert {url for url in requests if not url.startswith("data:")} == {address}

    resize(browser, 360, 700)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


@pytest.mark.needs("chromium", "chromedriver")
def test_the_search_matches_whole_conditions_and_tables_fit_390_pixels(browser, tmp_path):
    rng = np.random.default_rng(0)
    values = {"afam": ["no", "yes"], "single": ["no", "yes"], "grade": ["g1", "g10", "g2"]}
    frame = pd.DataFrame({name: rng.choice(own, 600) for name, own in values.items()})
    frame["paygrade"] = rng.choice(["g1", "g2"], 600)
    odd = (frame.isin(["yes", "g1"]).sum(axis=1) + (frame["grade"] == "g10")) % 2
    frame["deny"] = np.where(odd, "yes", "no")
    options = {"protected": "afam", "favorable": "no", "by": "grade", "engine": "python"}
    (result := lfitx.audit(frame, "deny", **options)).save(tmp_path)
    resize(browser, 390, 844)
    browser.get((tmp_path / "report.html").as_uri())
    browser.execute_script("document.querySelectorAll('details').forEach(x => x.open = true)")

    rules = [x["rule"] for x in result.to_dict()["rules"]]
    box = browser.find_element("id", "search")
    for typed, wanted in {
        "afam = yes": {"afam = yes"},
        "GRADE=g1": {"grade = g1"},
        "single = no and deny = yes": {"single = no", "deny = yes"},
    }.items():
        box.clear()
        box.send_keys(typed)
        cells = "document.querySelectorAll('#rule-table tbody tr:not([hidden]) .rule')"
        shown = browser.execute_script(f"return Array.from({cells}, cell => cell.textContent)")
        assert shown == [x for x in rules if wanted <= set(re.split(" if | and ", x))] != []

    assert browser.execute_script("return document.documentElement.scrollWidth") <= 390
    table = browser.find_element("css selector", "#groups ~ .scroll")
    assert [x.text for x in table.find_elements("tag name", "th") if x.is_displayed()] == [
        "Group",
        "Rows",
        "Rate",
        "Ratio",
        "Reading",
    ]
    assert table.get_property("scrollWidth") <= table.get_property("clientWidth")
    # A table that is still too wide scrolls under its first column.
    moved = browser.execute_script(
        """const [frame] = arguments, cells = frame.querySelectorAll("td");
        const left = (at) => cells[at].getBoundingClientRect().left;
        frame.firstChild.style.width = "900px";
        const before = [left(0), left(1)];
        frame.scrollLeft = 100;
        return [left(0) - before[0], left(1) - before[1]];""",
        table,
    )
    assert moved == pytest.approx([0, -100], abs=1)


def test_a_chart_with_nothing_to_show_is_left_out():
    even = counted(female=(30, 30), male=(30, 30)).assign(desk=["a", "b"] * 60)
    result = lfitx.audit(even, "hired", protected="sex", favorable="yes", engine="python")
    charts = re.findall('aria-label="Chart: ([^;:"]*)', audit_page(result._report))
    assert "Impact ratio" in charts
    assert not {"Strength as a proxy", "Share of weighted PW"} & set(charts)


def resize(browser, width, height):
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


@pytest.mark.needs("chromium", "chromedriver")
def test_the_first_screen_fits_a_phone_and_nothing_is_cut_off_in_print(browser, tmp_path):
    loans = lfitx.datasets.make_loans(400)
    with_effects(lfitx.audit(loans, "approved", protected="sex", favorable="yes")).save(tmp_path)
    browser.get((tmp_path / "report.html").as_uri())

    def boxes(selector):
        every = (
            "Array.from(document.querySelectorAll(arguments[0]), e => e.getBoundingClientRect())"
        )
        return browser.execute_script(f"return {every}", selector)

    resize(browser, 375, 667)
    first = browser.find_element("id", "findings").text
    for words in ("women", "age > 50", "25.0 points", "95% interval", "What was not tested"):
        assert words in first
    assert boxes("ul.untested li")[0]["bottom"] <= 667
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 375

    # The rule's mark stands at −25, halfway between the ends of its interval, and left of zero.
    (mark, *_), (zero, *_) = (boxes(f"#where ~ .chart {x}") for x in ("path", "[stroke-dasharray]"))
    whisker = boxes("#where ~ .chart [stroke-width='2.5']")[0]
    middle = mark["left"] + mark["width"] / 2
    assert middle == pytest.approx(whisker["left"] + whisker["width"] / 2, abs=1)
    assert (zero["left"] - middle) / whisker["width"] == pytest.approx(25 / 10, rel=0.08)

    resize(browser, 700, 1000)  # About the printable width of A4.
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    assert max(box["right"] for box in boxes("table, .chart, .finding")) <= 700
    assert {box["height"] for box in boxes("nav, #search")} == {0}
    assert min(box["height"] for box in boxes("main > .chart")) > 40
    seen = "return Array.from(document.querySelectorAll('details > p'), e => e.checkVisibility())"
    specialists, *_, method = browser.execute_script(seen)
    assert (specialists, method) == (False, True)
    assert base64.b64decode(browser.print_page()).startswith(b"%PDF")
