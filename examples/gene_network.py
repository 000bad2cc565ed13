"""Recover a small gene network from time series. The network and its data are synthetic.

A stress signal switches on a sensor gene, the sensor a response gene, and the response a brake
that shuts the sensor off. The response has three levels, and only the highest trips the brake.
"""

from itertools import product

import networkx as nx
import pandas as pd

from lfitx import dynamics

LEVELS = {"stress": (0, 1), "sensor": (0, 1), "response": (0, 1, 2), "brake": (0, 1)}


def step(state: dict[str, int]) -> dict[str, int]:
    """The true network, which the learner never sees."""
    drift = 1 if state["sensor"] else -1
    return {
        "stress": state["stress"],
        "sensor": int(state["stress"] and not state["brake"]),
        "response": min(max(state["response"] + drift, 0), 2),
        "brake": int(state["response"] == 2),
    }


def experiment(state: dict[str, int], steps: int = 4) -> pd.DataFrame:
    """Watch the network from one starting state."""
    rows = [state]
    for _ in range(steps):
        rows.append(step(rows[-1]))
    return pd.DataFrame(rows)


def main() -> None:
    states = [dict(zip(LEVELS, values, strict=True)) for values in product(*LEVELS.values())]
    table = dynamics.transitions([experiment(state) for state in states])
    program = dynamics.learn(table, algorithm="gula")
    print(program, program.verify(table), sep="\n\n")

    print("\nInfluences:")
    for source, gene, sign in dynamics.influence_graph(program).edges(data="sign"):
        print(f"  {source} {'activates' if sign > 0 else 'represses'} {gene}")

    for update in ("synchronous", "asynchronous"):
        moves = nx.DiGraph(
            (tuple(state.values()), tuple(after.values()))
            for state in states
            for after in dynamics.next_states(program, state, update=update)
        )
        print(f"\nAttractors under {update} update, as ({', '.join(LEVELS)}):")
        for attractor in sorted(map(sorted, nx.attracting_components(moves))):
            print(f"  {'steady' if len(attractor) == 1 else 'oscillating'}:", *attractor)


if __name__ == "__main__":
    main()
