"""Valgrind finds no branch or address that depends on a trustee's secrets, or on a choice."""

import os

import pytest
import test_constant_time as valgrind
from protocol_model import GROUPS
from support import BINARY

pytestmark = valgrind.pytestmark


@pytest.mark.parametrize("group", GROUPS if "PKX_LONG" in os.environ else GROUPS[:1])
def test_elections(group):
    done = valgrind.under_valgrind(BINARY.parent / "tests/check_elections", f"elgamal:{group}")
    assert done.returncode == 0, done.stderr.decode()
