"""The ``twin`` function."""

from collections.abc import Hashable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core import cells
from lfitx._core.checks import check_seed, spare_name
from lfitx._core.decisions import decisions
from lfitx._core.errors import InputError
from lfitx._core.model import ballot, predicted_codes
from lfitx._core.names import find_columns
from lfitx._core.origin import Fidelity, GroupFidelity, ModelInput
from lfitx._core.table import FEW_NUMBERS, Column
from lfitx._core.weights import aligned, read_weights, share
from lfitx._learn.learn import learn
from lfitx._learn.shortening import shortened
from lfitx._program import Program


def twin(
    model: Any,
    X: Any,
    *,
    target: Hashable = None,
    protected: Any = None,
    holdout: float = 0.2,
    algorithm: str = "compact",
    weight: Any = None,
    random_state: int | None = 0,
    **options: Any,
) -> Program:
    """Learn a program that mimics a model, and measure how well it does on held-out rows.

    The figures are in ``details["fidelity"][target]`` of the result. A regressor's outputs are
    binned, and the twin agrees with it on a row when it names the right bin.

    Parameters
    ----------
    model : estimator, pipeline, Program or function
        Fitted already. A function takes the whole table and returns one decision for each row.
    X : DataFrame or 2-D array
        The rows to ask it about, in the form that it takes.
    target : name, optional
        What the rules call the decision. By default "decision", or a Program's own target.
    protected : name, list of names, Series or DataFrame, optional
        The groups to measure fidelity for: columns of ``X``, or values that the model does not
        see. By default, every column that has at most ten values.
    holdout : float from 0 to under 1
        The share of the rows that is kept out of the bins and the rules, to measure on.
    algorithm, weight, random_state, **options
        As in :func:`lfitx.learn`. ``random_state`` also picks the held-out rows. Unless you give
        ``max_rules``, a compact twin has fewer than 20 rules if those mimic nearly as well.

    Examples
    --------
    >>> import lfitx
    >>> X = lfitx.datasets.make_hiring(500)[["gender", "education"]]
    >>> program = lfitx.twin(lambda rows: rows["education"] > 2, X)
    >>> program.details["fidelity"]["decision"]["held_out"]
    1.0
    """
    if isinstance(holdout, bool) or not (isinstance(holdout, Real) and 0 <= holdout < 1):
        raise InputError(f"holdout must be a share from 0 to under 1, got {holdout!r}.")
    frame = cells.as_frame(X)
    if len(frame) == 0:
        raise InputError("X has no rows.")
    if target is not None and str(target) in frame.columns:
        raise InputError(f"target names the model's decision, but X has a column {str(target)!r}.")
    units = read_weights(frame, weight).units
    weight_column = find_columns(weight, frame.columns) if np.isscalar(weight) else ()
    unused = [*find_columns(options.get("ignore"), frame.columns), *weight_column]
    inputs = frame.drop(columns=unused, errors="ignore")
    groups = _groups(frame, inputs, protected)

    decided = decisions(model, X)
    name = spare_name(str(decided.name if target is None else target), frame.columns)
    if hasattr(model, "classes_") or isinstance(model, Program):
        decided = decided.astype("category")  # Many numbered classes are not to be binned.
    frame = cells.with_column(frame, name, decided)
    random_state = check_seed(random_state)
    held = held_out(inputs, decided, units, holdout, random_state)
    if weight is not None and not weight_column:
        weight = aligned(frame, weight, "weight")[~held]
    program = learn(
        frame[~held], name, algorithm=algorithm, weight=weight, random_state=random_state, **options
    )
    if algorithm == "compact" and options.get("max_rules") is None:
        program = shortened(program, frame[~held], weight, options)

    attribute = program.schema.target()
    codes = attribute.encode(frame)
    agrees = predicted_codes(program, name, program.schema.encode(frame)) == codes
    measured = Fidelity(share(agrees[~held], units[~held]))
    if held.any():
        labels = pd.Series([*attribute.labels, "(unseen)"], dtype=object)
        outcomes = labels.iloc[codes[held]]
        agrees, units = agrees[held], units[held]
        measured = replace(
            measured,
            held_out=share(agrees, units),
            baseline=share(codes[held] == ballot(program).preference[0], units),
            held_out_rows=int(held.sum()),
            outcomes=_by_group(outcomes, agrees, units),
            groups={str(c): _by_group(groups[c][held], agrees, units) for c in groups},
        )
    origin = replace(program.origin, twin_of=type(model).__name__, fidelity={name: measured})
    if not isinstance(X, np.ndarray):
        given = (frame[column] for column in frame.columns.drop(name))
        origin = replace(origin, inputs=[_input(column, program) for column in given])
    return replace(program, origin=origin)


def _input(column: pd.Series, program: Program) -> ModelInput:
    """The categories of a column that was left out may be people's names, so they are not kept."""
    name, dtype = str(column.name), column.dtype
    if isinstance(dtype, pd.CategoricalDtype) and name in program.schema.columns:
        values = [x if isinstance(x, str) else cells.plain(x) for x in dtype.categories]
        return ModelInput(name, "category", values, bool(dtype.ordered))
    return ModelInput(name, str(dtype))


def held_out(
    inputs: pd.DataFrame,
    decided: pd.Series,
    units: NDArray[np.int64],
    holdout: float,
    seed: int | None,
) -> NDArray[np.bool_]:
    """Flag the rows to measure on, whatever their order. Every class keeps a training row."""
    content = [*(inputs[name] for name in sorted(inputs.columns)), decided]
    keys = pd.util.hash_pandas_object(pd.concat(content, axis=1, ignore_index=True), index=False)
    order = np.lexsort((units, keys.to_numpy()))
    order = np.random.default_rng(seed).permutation(order[units[order] > 0])
    outcome = Column.of(decided)
    strata = np.zeros(len(order), dtype=np.int32) if outcome.is_score else outcome.codes[order]
    # scikit-learn's splits refuse a class of one row.
    by_stratum = pd.Series(strata).groupby(strata)
    sizes = by_stratum.transform("size").to_numpy()
    quotas = np.minimum(np.rint(sizes * holdout), sizes - 1)
    held = np.zeros(len(decided), dtype=bool)
    held[order[by_stratum.cumcount().to_numpy() < quotas]] = True
    if holdout and not held.any():
        raise InputError(
            f"holdout={holdout} keeps none of the {len(order):,} rows to measure on. "
            "Give more rows or a larger share, or holdout=0 to learn from them all."
        )
    return held


def _groups(frame: pd.DataFrame, inputs: pd.DataFrame, protected: Any) -> pd.DataFrame:
    if protected is None:
        return inputs.loc[:, inputs.nunique().between(2, FEW_NUMBERS)]
    columns: list[Any]
    if isinstance(protected := cells.as_pandas(protected), pd.DataFrame):
        columns = [column for _, column in cells.as_frame(protected).items()]
    elif isinstance(protected, pd.Series | np.ndarray):
        columns = [protected]
    else:
        columns = [frame[name] for name in find_columns(protected, frame.columns)]
    names = [getattr(column, "name", None) or "group" for column in columns]
    paired = [aligned(frame, column, "protected") for column in columns]
    return pd.DataFrame(dict(zip(names, paired, strict=True)))


def _by_group(
    values: pd.Series, agrees: NDArray[np.bool_], units: NDArray[np.int64]
) -> list[GroupFidelity]:
    codes, groups = cells.categories(values)
    members = (codes == code for code in range(len(groups)))
    return [
        GroupFidelity(group, int(rows.sum()), share(agrees[rows], units[rows]))
        for group, rows in zip(groups, members, strict=True)
    ]
