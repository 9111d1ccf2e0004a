"""Counting an election with trustees, through the real binary."""

import ctypes
import ctypes.util
import json
import os
import shutil
import timeit
from concurrent.futures import ThreadPoolExecutor

from .tools import Ratios, once, race, sh

VOTERS = 1000
OPTIONS = "ABCDE"
TRUSTEES = 4


def sodium_multiplication() -> float:
    """The seconds that libsodium takes to multiply a point of ristretto255."""
    sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
    scalar, point = bytes(range(32)), ctypes.create_string_buffer(32)
    sodium.crypto_scalarmult_ristretto255_base(point, scalar)
    multiply = sodium.crypto_scalarmult_ristretto255
    return min(timeit.repeat(lambda: multiply(point, scalar, point), number=1000)) / 1000


def hold(board: str) -> None:
    """The first voters are the trustees, and voter n chooses option n modulo 5."""
    members = range(1, VOTERS + 1)
    for member in members:
        once(f"pkx keygen -q -o member{member}")
    rules = [f"--option {option}" for option in OPTIONS]
    rules += [f"--trustee member{n}.pub" for n in members[:TRUSTEES]]
    rules += [f"-r member{n}.pub" for n in members]
    election = sh(f"pkx vote create -q --question Who? {' '.join(rules)} {board}").strip()

    def step(name: str, member: int, folder: str = board) -> None:
        once(f"pkx vote {name} -q --threads 1 -i member{member}.key --election {election} {folder}")

    def cast(member: int) -> None:
        # On a copy with no other ballot to read, so that all of them take linear time.
        booth = shutil.copytree("booth", f"booth{member}", copy_function=os.link)
        step(f"cast --choice {OPTIONS[member % len(OPTIONS)]}", member, booth)
        shutil.move(f"{booth}/ballot-{member}.pkx", board)

    for member in [*members[:TRUSTEES]] * 3:
        step("setup", member)
    shutil.copytree(board, "booth")
    with ThreadPoolExecutor() as pool:
        list(pool.map(cast, members))
    for member in (1, 2, 3, 1, 2):
        step("open", member)


def count(ratios: Ratios) -> None:
    hold("election")
    result = json.loads(sh("pkx vote count --json election"))
    if result["options"] != dict.fromkeys(OPTIONS, VOTERS // len(OPTIONS)):
        raise RuntimeError(f"a wrong count: {result['options']}")
    (time,) = race("pkx vote count --threads 1 election")
    job = "`vote count` of 1,000 voters and 5 options, with trustees, one thread"
    ratios.within(job, time, "one libsodium multiplication", sodium_multiplication())
