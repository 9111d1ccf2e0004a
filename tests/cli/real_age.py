"""The real age and its companions, which scripts/test installs where it can."""

import os
import shutil
import subprocess

import pytest

# In CI a missing age must fail the tests, not skip them.
needs_age = pytest.mark.skipif(
    not shutil.which("age-plugin-batchpass") and "CI" not in os.environ,
    reason="age 1.4 and its plugins are not on the PATH",
)


def run(*command, data=b"", **variables):
    done = subprocess.run(
        list(map(str, command)),
        input=data,
        capture_output=True,
        env=os.environ | variables,
        start_new_session=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def age_key(path, post_quantum=False):
    """Writes an identity file, and returns its recipient."""
    run("age-keygen", f"-pq={str(post_quantum).lower()}", "-o", path)
    return run("age-keygen", "-y", path).decode().strip()
