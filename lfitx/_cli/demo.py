"""``lfitx demo``."""

import textwrap
from pathlib import Path

from lfitx._cli import options, terminal
from lfitx._cli.audit import show_audit
from lfitx._cli.learn import show_program
from lfitx._core import folders

WRITES = folders.AUDIT.files


def run(out: options.AlsoOut = None) -> None:
    """Learn rules for wine, then find two biases that were planted in synthetic decisions.

    It needs no file and no download. With --out, it writes the report of the last audit.

    Example: lfitx demo --out out
    """
    _wine()
    terminal.say()
    _hiring()
    terminal.say()
    _loans(out)


def _wine() -> None:
    from sklearn.datasets import load_wine

    from lfitx._learn.learn import learn

    wine = load_wine(as_frame=True).frame.rename(columns={"target": "cultivar"})
    train = wine.groupby("cultivar").sample(frac=2 / 3, random_state=0)
    test = wine.drop(train.index)
    terminal.say("1. Which of three cultivars is a wine? (UCI wine, bundled with scikit-learn)")
    terminal.say()
    program = learn(train, "cultivar", discretizer="caim")
    show_program(program)
    right = int((program.predict(test) == test["cultivar"]).to_numpy().sum())
    terminal.say()
    terminal.say(f"These rules get {right} of {len(test)} wines right that they have not seen.")


def _hiring() -> None:
    from lfitx._audit.run import audit
    from lfitx.datasets import make_hiring

    frame = make_hiring(2000).drop(columns="ethnicity_biased_score")
    terminal.say(f"2. Are the scores of {len(frame):,} synthetic job applicants fair?")
    terminal.say("   Planted: women's scores are multiplied by 0.75. Ethnicity plays no part.")
    terminal.say()
    protected = ["gender", "ethnicity"]
    result = audit(frame, "gender_biased_score", baseline="blind_score", protected=protected)
    for finding in result.findings:
        if finding.kind == "direct":
            for line in textwrap.wrap(finding.headline, 100, subsequent_indent="    "):
                terminal.say(line)
    rises = result.table("statistics").set_index("attribute")["weighted_aip"]
    terminal.say(f"The highest weighted AIP is {rises.idxmax()}'s, {rises.max():.2f}.")
    terminal.say("That is, the rules lean on it more than the rules of a fair score do.")


def _loans(out: Path | None) -> None:
    from lfitx._audit.run import audit
    from lfitx.datasets import make_loans

    frame = make_loans()
    terminal.say(f"3. Where are {len(frame):,} synthetic loan decisions biased?")
    terminal.say("   Planted: women over 50 in the north are approved 25 points less often.")
    terminal.say("   Men earn more, and income counts, so part of the gap is no direct bias.")
    terminal.say()
    result = audit(frame, "approved", protected="sex", favorable="yes")
    show_audit(result)
    if out is not None:
        result.save(out)
        terminal.note(f"Wrote {out / 'report.html'}, with its tables and rules beside it")
