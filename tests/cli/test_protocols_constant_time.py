"""Valgrind finds no branch or address that depends on a tallied number, a shuffle or a vote."""

import os

import pytest
import test_constant_time as valgrind
from protocol_model import GROUPS
from support import BINARY

pytestmark = valgrind.pytestmark


@pytest.mark.parametrize("group", GROUPS if "PKX_LONG" in os.environ else GROUPS[:2])
def test_protocols(group):
    for backend in valgrind.backends():
        program = BINARY.parent / "tests/check_protocols"
        done = valgrind.under_valgrind(program, f"elgamal:{group}", backend)
        assert done.returncode == 0, done.stderr.decode()
