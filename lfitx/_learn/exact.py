"""Learn an exact program."""

from lfitx._encode.problem import encode_problem
from lfitx._encode.states import find_states
from lfitx._engines import induction
from lfitx._engines.choice import choose_engine
from lfitx._learn.options import Options
from lfitx._learn.table import Table
from lfitx._learn.weighing import Learned, build_program
from lfitx._model import Kind
from lfitx._program import Program
from lfitx._schema import Schema


def learn_exact(table: Table, schema: Schema, options: Options) -> Program:
    """Learn each target's rules over a fitted schema."""
    engine = choose_engine(options.engine, "PRIDE", "python")
    states = find_states(schema.encode(table.frame))
    majority = options.conflicts == "majority"
    learned = []
    for target in schema.targets:
        outcomes = target.encode(table.frame)
        problem = encode_problem(
            schema.features, states, outcomes, table.weights.units, majority=majority
        )
        conditions = [schema.features[index].condition(code) for index, code in problem.conditions]
        learned.append(Learned(problem, conditions, outcomes, induction.pride(problem, engine)))
    kind: Kind = "majority" if majority else "exact"
    details = {
        "algorithm": options.algorithm,
        "conflicts": options.conflicts,
        "credit": options.credit,
    }
    return build_program(
        schema,
        learned,
        table.weights,
        kind=kind,
        engine=engine,
        details=details,
        credit=options.credit,
    )
