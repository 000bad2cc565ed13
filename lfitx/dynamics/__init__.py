"""Learn a system's dynamics from its state transitions, which is LFIT's first use.

A transition table has two columns for each variable: ``x``, and ``x_next`` for its value one step
later. With a delay it also has ``x[t-1]`` and so on, for earlier values. Any other column is an
input, which rules may test and nothing updates. The result is an ordinary :class:`lfitx.Program`,
whose targets are the ``_next`` columns.
"""

from lfitx._learn.rule_file import read_bnet
from lfitx.dynamics._attractors import attractors
from lfitx.dynamics._influence import influence_graph
from lfitx.dynamics._learning import learn
from lfitx.dynamics._tables import transitions
from lfitx.dynamics._updates import next_states

__all__ = ["attractors", "influence_graph", "learn", "next_states", "read_bnet", "transitions"]
