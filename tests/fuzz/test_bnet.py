"""A damaged .bnet file is refused with our own error, or read as a network that can be used."""

import re

from fuzz.harness import fuzz, mutate

import lfitx
from lfitx import dynamics

NETWORK = b"""\
# A synthetic switch
targets, factors
p53, !Mdm2 & (damage | ATM)
Mdm2, p53 && !(ATM || 0)  # feedback
ATM, damage & !(Mdm2 & true) | ATM & p53
"""
PIECES = [*"!&|(),#\n\r\t 01ab.[é²\0\u2028\ufeff", "targets, factors", "p53_next", "TRUE", "\nx, "]
PIECES += ["(" * 3000, "!" * 3000, "9" * 5000, "x" * 5000, "|".join(f"x{i}" for i in range(150))]


def test_any_bytes_are_read_or_refused_with_our_own_error(tmp_path):
    path = tmp_path / "net.bnet"

    def attempt(rng):
        path.write_bytes(mutate(NETWORK, PIECES, rng))
        program = dynamics.read_bnet(path)
        try:
            state = {name: rng.randrange(2) for name in program.features}
            (after,) = dynamics.next_states(program, state)
            if all(re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name) for name in state) and (
                "targets" not in state
            ):
                path.write_bytes(program.export("bnet").encode())
                assert dynamics.next_states(dynamics.read_bnet(path), state) == [after]
        except lfitx.LfitxError as error:
            raise AssertionError("A network that was read cannot be used.") from error

    assert fuzz(attempt, 150).keys() == {"read", "refused"}
