"""The ``audit`` function."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from lfitx._audit.conduct import answer, open_inquiry
from lfitx._audit.inquiry import Inquiry
from lfitx._audit.questions.rules.compute import full_program
from lfitx._audit.questions.summary.compute import summary_program
from lfitx._audit.result import Audit
from lfitx._core import cells
from lfitx._core.checks import names_of
from lfitx._core.weights import aligned
from lfitx._learn.learn import Columns
from lfitx._population.labels import check_labels
from lfitx._population.settings import Settings, column_names, one_column
from lfitx._program import Program


def audit(
    frame: pd.DataFrame,
    target: Hashable = None,
    *,
    protected: Columns,
    favorable: Any = None,
    weight: Any = None,
    baseline: Hashable = None,
    truth: Hashable = None,
    reference: Any = None,
    by: Columns = None,
    controls: Columns = None,
    stages: Columns = None,
    components: Columns = None,
    count: Hashable = None,
    person: Hashable = None,
    unknown: Any = (),
    labels: Any = None,
    min_share: float = 0,
    truth_favorable: Any = None,
    since: Any = None,
    model: Any = None,
    program: Program | None = None,
    ignore: Columns = (),
    keep: Columns = (),
    discretizer: Any = "auto",
    bins: Any = None,
    credit: str = "all",
    check_rules: bool = False,
    min_group: int = 30,
    hide_below: int = 5,
    redraws: int = 199,
    engine: str = "auto",
    n_jobs: int | None = None,
    random_state: int | None = 0,
) -> Audit:
    """Find out whether decisions differ by group, whether the group itself matters, and how.

    Parameters
    ----------
    frame : DataFrame
        One row for each person. Every column without another role is a feature, so ignore those
        that are outcomes themselves.
    target : name
        The column of decisions or scores. Beside ``model`` or ``program`` it is the ``truth``.
    protected : name or list of names
        The attributes whose groups to compare. A numeric one is cut at its quartiles, or as
        ``bins`` says.
    favorable : value, list of values, direction or threshold
        The good outcome. For an amount such as pay, ``"higher"`` or ``"lower"``; without it, the
        report says only who gets more. A threshold such as ``">0.6"`` or ``"<=3"`` turns numbers
        into a decision. For a score with over ten distinct values, a bare number means above it.
    weight : name or array-like, optional
        Survey weights. They change rates, but add no people.
    baseline : name, optional
        An unbiased outcome in the same units, to compare the rules with by AIP.
    truth : name, optional
        The true outcomes, for error rates by group.
    reference : group or mapping from attribute to group, optional
        The group to compare the others with. By default, impact ratios are taken against the
        best-treated group, and all else against the largest, unless that one is treated worst.
    by : name or list of names, optional
        Strata, such as the job or the department. Each gets its own table, and they are pooled.
    controls : name or list of names, optional
        The only columns to hold equal, beside ``by``. Adds the adjusted odds ratio. The rules
        are then learned from these columns and the protected ones alone.
    stages : name or list of names, optional
        The decisions that come before the target, in order. Each is audited on the people who
        passed the one before, and none is held equal. The other findings are about the total.
    components : name or list of names, optional
        Further parts of pay, such as a bonus. Each gets the share who receive any, and the gaps
        among those. None is held equal.
    count : name, optional
        A column that says how many people each row stands for.
    person : name, optional
        A column of ids, where one person may have several rows.
    unknown : value, list of values or mapping from attribute to values
        Protected values that mean "not stated". Such people are shown but not judged, as are
        those whose value is missing or reads like ``"Unknown"``.
    labels : mapping from column to mapping, optional
        Names for the codes of a protected column or of ``by``, as in ``{"race": {5: "White"}}``.
        Codes with the same name are one group.
    min_share : float
        Groups under this share of the rows, such as 0.02, are shown but not judged.
    truth_favorable : value, list of values or threshold, optional
        The good values of ``truth``, where it is spelled otherwise than the target.
    since : Audit or path, optional
        An earlier audit of the same outcome and groups, its report.json or its folder. The result
        then says what is better, what is worse and what has not clearly changed.
    model : estimator, pipeline or function, optional
        Audit its decisions, with a flip test. A function gets the whole frame; an estimator gets
        the columns that it was fitted on.
    program : Program, optional
        Audit its decisions, with a flip test, and report its own rules.
    ignore, keep, discretizer, bins, credit, engine
        As in :func:`lfitx.learn`.
    check_rules : bool
        Also test the full program on held-out rows, and find the share of its rules that each
        attribute would take by chance. That is slow, and no verdict rests on it. An audit with a
        ``baseline`` always does it.
    min_group : int
        The fewest people in a group that is held to four fifths, or is the reference. The gap of
        a smaller group is still tested.
    hide_below : int
        The report shows no single row, and no amount, rate or rule of fewer people than this, nor
        a figure from which one follows. The tests use everyone. 0 shows all.
    redraws : int
        How often the direct-effect test redraws each attribute.
    n_jobs : int, optional
        Parallel workers, through joblib. The result does not depend on them.
    random_state : int or None
        Seeds every random choice. For None a seed is drawn, and the report states it.

    Examples
    --------
    >>> import lfitx
    >>> frame = lfitx.datasets.make_hiring(600).drop(columns="ethnicity_biased_score")
    >>> found = lfitx.audit(frame, "gender_biased_score", protected="gender", ignore="blind_score")
    >>> direct = found.to_dict()["protected"]["gender"]["direct"]
    >>> direct["verdict"], direct["favored"]
    ('direct', ['male'])
    """
    inquiry = inquire(**locals())
    report = answer(inquiry)
    return Audit(full_program(inquiry), report, summary=summary_program(inquiry))


def inquire(
    frame: Any, *, model: Any = None, program: Any = None, since: Any = None, **options: Any
) -> Inquiry:
    """Open an inquiry with the options of :func:`audit`, as users give them."""
    rows, given = cells.as_frame(frame), options.get
    for role in ("target", "baseline", "truth", "count", "person"):
        options[role] = one_column(role, given(role))
    for role in ("protected", "by", "stages", "components"):
        options[role] = column_names(role, given(role))
    if given("controls") is not None:
        options["controls"] = column_names("controls", given("controls"))
    if np.ndim(weight := given("weight", 0)):
        options["weight"] = aligned(rows, weight, "weight").to_numpy()
    if given("random_state", 0) is None:
        options["random_state"] = int(np.random.default_rng().integers(2**32))
    options |= {role: names_of(given(role)) for role in ("ignore", "keep")}
    options["labels"] = check_labels(given("labels"))
    asked = Settings(**options).spelled(
        rows.columns, decided=model is not None or program is not None
    )
    return open_inquiry(frame, asked, model, program, since)
