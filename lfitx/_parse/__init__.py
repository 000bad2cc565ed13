"""Read rules in the propositional notation. The text is only ever parsed, never run.

``syntax`` turns text into rules as they were written, ``stored`` reads what an export says of
its attributes, ``vocabulary`` fits attributes to the rules, and ``judging`` weighs them on a table.
"""

from lfitx._parse.reading import open_program, read_rules

__all__ = ["open_program", "read_rules"]
