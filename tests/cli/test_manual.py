"""The help, the man pages, the completions and the schemas agree with the binary."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
from support import BINARY, ROOT, Pkx, folder_state, read, shell, write


def help_of(*path):
    return Pkx()(*path, "--help").stdout.decode()


def children_of(*path):
    section = help_of(*path).partition("\nCommands:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  (\S+)", section, re.M)


def tree_of(*path):
    yield path
    for child in children_of(*path):
        yield from tree_of(*path, child)


def rendered(page):
    arguments = ["man", "--warnings", "-E", "ascii", "-l", ROOT / "man" / page]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout


COMMANDS = children_of()
PAGES = sorted(page.name for page in (ROOT / "man").iterdir())


@pytest.fixture
def scene(pkx, keys):
    """What the examples take for granted."""
    pkx("keygen", "-s", "ed25519", "-o", "signer")
    write("notes.txt", "Meet at the old mill at noon.\n")
    write("phrase.txt", "correct horse battery staple\n")
    write("team.txt", pkx("pubkey", "--line", "alice.pub").stdout)
    pkx("encrypt", "-r", "alice.pub", "--batch", "notes.txt")
    shell("mkdir photos; echo 1 > photos/a.jpg; echo 2 > photos/b.jpg")
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", "examples")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_its_man_page(command):
    assert f"pkx-{command}(1)" in rendered("pkx.1")
    page = rendered(f"pkx-{command}.1")
    for path in tree_of(command):
        text = help_of(*path)
        assert "Examples:" in text or children_of(*path)
        own, _, shared = text.partition("\nExamples:")[0].partition("Options of every command")
        for part, manual in ((own, page), (shared, rendered("pkx.1"))):
            for flag in re.findall(r"^  (?:-\w, |    )(--[\w-]+)", part, re.M):
                assert re.search(rf"^ +(-\w, )?{flag}( |$)", manual, re.M), flag


def test_every_family_is_in_the_page_of_schemes(pkx):
    page = rendered("pkx-schemes.7")
    for scheme in pkx.json("schemes", "--json")["schemes"]:
        assert scheme["name"].partition(":")[0] in page


def test_generated_files_are_current(pkx):
    subprocess.run([BINARY.parent / "pkx_manual", "."], check=True)
    generated = folder_state()
    assert len(generated) > len(COMMANDS)
    for name, content in generated.items():
        assert content == read(ROOT / name), f"{name} is stale: run scripts/regenerate"


@pytest.mark.parametrize("page", PAGES)
def test_man_page_examples_run(scene, page):
    rendered(page)
    source = (ROOT / "man" / page).read_text().partition(".SH EXAMPLES")[2]
    script = "".join(re.findall(r"^\.EX\n(.*?)^\.EE", source, re.M | re.S))
    for escape, text in (("-", "-"), ("(aq", "'"), ("(ha", "^"), ("(ti", "~"), ("e", "\\")):
        script = script.replace("\\" + escape, text)
    assert "pkx" in script
    shell(script)


def test_readme_examples_run(scene):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
    examples = [block for block in blocks if re.search("^pkx ", block, re.M)]
    assert examples
    shell("".join(examples))


def test_frozen_objects_match_their_schemas_and_every_type_has_one(pkx):
    schemas = {
        path.name.partition(".")[0]: json.loads(read(path))
        for path in (ROOT / "formats/schemas").iterdir()
    }
    seen = set()
    for path in (ROOT / "tests/data/format-1").rglob("*"):
        if path.is_file() and path.suffix not in (".txt", ".md", ".csv", ".age"):
            document = pkx.json("convert", "--format", "json", path)
            jsonschema.validate(document, schemas[document["type"]])
            seen.add(document["type"])
    assert seen == schemas.keys()


LINES = {
    "pkx enc": {"encrypt"},
    "pkx calc r": {"run"},
    "pkx decrypt --ra": {"--range"},
    "pkx keygen -s cs-sm": {"cs-smes:9", "cs-smes:12", "cs-smes:14"},
    "pkx convert --format a": {"armor"},
}


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("name", ["bash", "zsh", "fish"])
def test_completions(pkx, name, line):
    drivers = {
        "bash": 'COMP_LINE=$LINE COMP_POINT=${#LINE} _pkx; printf "%s\\n" "${COMPREPLY[@]}"',
        "zsh": "words=(${=LINE}); CURRENT=$#words;"
        " compadd() { print -l -- ${(M)@:#$words[-1]*} }; _pkx",
        "fish": 'complete -C "$LINE" | cut -f 1',
    }
    script = write("script", pkx("completions", name).stdout)
    prelude = "compdef() { : }; " if name == "zsh" else ""
    done = subprocess.run(
        [name, "-c", f"{prelude}source {Path(script).resolve()}; {drivers[name]}"],
        env=os.environ | {"LINE": line},
        capture_output=True,
        text=True,
        check=True,
    )
    offered = set(done.stdout.split()) - {"--"}
    # fish also offers looser matches.
    assert {word for word in offered if word.startswith(line.split()[-1])} == LINES[line]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "needs a command"),
        (["encrpyt"], "did you mean 'encrypt'"),
        (["--quiet", "encrypt"], "after the command"),
        (["encrypt", "--recipent=x"], "did you mean '--recipient'"),
        (["encrypt", "--passphrase=secret"], "takes no value"),
        (["encrypt", "-o"], "--output"),
        (["encrypt", "-o", "a", "-o", "b"], "twice"),
        (["encrypt", "--threads", "0"], "from 1"),
        (["encrypt", "-a", "--format", "json"], "cannot be combined"),
        (["inspect", "a", "b"], "unexpected argument 'b'"),
        (["verify", "-r", "a"], "--signature is required"),
    ],
)
def test_wrong_usage(pkx, arguments, words):
    assert "secret" not in pkx.refuses(2, words, *arguments).stderr
