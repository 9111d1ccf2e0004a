"""Fixtures for the tests of the real binary, which PKX names (default: build/pkx)."""

import os
import shutil

import pytest
from support import BINARY, Pkx


@pytest.fixture
def pkx(tmp_path, monkeypatch):
    """Runs pkx in an empty folder, which is also the test's own, with a home of its own."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    yield Pkx()
    shutil.rmtree(work, ignore_errors=True)


@pytest.fixture
def keys(pkx):
    """alice and bob, each a .key and a .pub of the default scheme."""
    for name in ("alice", "bob"):
        pkx("keygen", "-o", name)
