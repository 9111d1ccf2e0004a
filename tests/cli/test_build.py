"""The build's own guards, tried on small projects."""

import os
import subprocess

import pytest
from support import ROOT

pytestmark = pytest.mark.skipif("PKX" in os.environ, reason="these do not depend on the binary")

LAYERED = f"""
include({ROOT}/cmake/Unity.cmake)
include({ROOT}/cmake/Layers.cmake)
pkx_layer(engine src)
target_include_directories(engine PRIVATE . src)
"""


def cmake(*arguments):
    done = subprocess.run(["cmake", *arguments], capture_output=True, text=True)
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def configure(folder, rules, files, *options):
    start = "cmake_minimum_required(VERSION 3.22)\nproject(sample CXX)\n"
    for name, text in {"CMakeLists.txt": start + rules, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return cmake("-G", "Ninja", "-S", folder, "-B", folder / "build", *options)


def test_an_include_that_points_up_fails_the_build(tmp_path):
    headers = ["platform", "src/core", "src/groups", "src/stream", "containers", "cli", "tests"]
    files = {f"{folder}/a.hpp": "" for folder in headers} | {"src/groups/a.cpp": ""}
    assert configure(tmp_path, LAYERED, files)[0] == 0

    def build_with(include):
        (tmp_path / "src/groups/a.hpp").write_text(f"#include {include}\n")
        return cmake("--build", tmp_path / "build")

    for include in ['"core/a.hpp"', '"platform/a.hpp"', "<vector>"]:
        assert build_with(include)[0] == 0
    upward = ['"stream/a.hpp"', '"src/stream/a.hpp"', '"../stream/a.hpp"', '"containers/a.hpp"']
    for include in [*upward, "<cli/a.hpp>", '"tests/a.hpp"']:
        code, said = build_with(include)
        assert code != 0
        assert "src/groups/a.hpp includes" in said


def test_a_folder_outside_the_layers_fails_the_build(tmp_path):
    assert configure(tmp_path, LAYERED, {"src/misc/a.cpp": ""})[0] == 0
    code, said = cmake("--build", tmp_path / "build")
    assert code != 0
    assert "src/misc/a.cpp is in no layer" in said


def test_sources_that_define_one_name_never_share_a_batch(tmp_path):
    definitions = [
        "void run(int) {}",
        "[[maybe_unused]] static const char* run(long) { return nullptr; }",
        "struct run final : Base {};",
        "using other::run;",
        "constexpr std::array<int, 2> run = {};",
        "void walk() {\n    run();\n}",
    ]
    files = {
        f"src/core/{n}.cpp": f"namespace {{\n{definition}\n}}\n"
        for n, definition in enumerate(definitions)
    }
    assert configure(tmp_path, LAYERED, files, "-DPKX_UNITY=ON")[0] == 0
    sizes = [batch.read_text().count("#include") for batch in tmp_path.rglob("unity_*.cxx")]
    assert sorted(sizes) == [1, 1, 1, 1, 2]


def test_an_altered_libsodium_is_refused(tmp_path):
    rules = f"find_package(PkgConfig)\ninclude({ROOT}/cmake/Sodium.cmake)\n"
    option = f"-DPKX_SODIUM_TARBALL={tmp_path}/other.tar.gz"
    code, said = configure(tmp_path, rules, {"other.tar.gz": "altered"}, option)
    assert code != 0
    assert f"not {(ROOT / 'cmake/libsodium.sha256').read_text().split()[0]}" in said
