"""What holds for every declaration, whatever its program."""

import importlib
import pkgutil
from collections import Counter

import pytest

import hooklib.programs
from hooklib.programs import family, find_program
from hooklib.programs.index import FAMILIES
from support.deployed import HookCopy, decision
from support.shell import HAZARDS, effects, payload, verdict


def declarations(programs, parent=""):
    for program in programs:
        yield f"{parent}{program.names[0]}", program
        yield from declarations(program.commands, f"{parent}{program.names[0]} ")


EVERY = [pair for name in FAMILIES for pair in declarations(family(name))]


def test_the_index_agrees_with_the_modules():
    declared = {}
    for module in pkgutil.iter_modules(hooklib.programs.__path__):
        programs = getattr(importlib.import_module(f"hooklib.programs.{module.name}"), "PROGRAMS", [])
        if programs:
            declared[module.name] = sorted(name for program in programs for name in program.names)

    assert {name: sorted(names.split()) for name, names in FAMILIES.items()} == declared


def test_no_name_is_declared_twice():
    scopes = [" ".join(FAMILIES.values()).split()]
    scopes += [[name for command in program.commands for name in command.names] for _, program in EVERY]

    assert [name for names in scopes for name, count in Counter(names).items() if count > 1] == []


def test_no_option_is_declared_twice():
    def repeated(program):
        entries = f"{program.safe} {program.other}".split()
        counts = Counter(spelling for entry in entries for spelling in entry.partition("=")[0].split("|"))
        return [spelling for spelling, count in counts.items() if count > 1]

    assert {name: repeated(program) for name, program in EVERY if repeated(program)} == {}


def test_roles_and_hazards_are_ones_that_the_analysis_knows():
    roles = {None, "", "?", "2", "read", "list", "write", "cwd", "name"}
    for name, program in EVERY:
        assert {option.takes for option in program.table.values()} <= roles, name
        assert set(program.operands.rstrip("*").split()) <= {"text", "read", "list", "write"}, name
        assert program.hazard in ("", *HAZARDS), name


@pytest.mark.parametrize(("typed", "name"), [("python3.12", "python"), ("pip3", "pip"), ("mkfs.ext4", "mkfs")])
def test_a_versioned_name_finds_its_program(typed, name):
    assert name in find_program(typed).names


@pytest.mark.parametrize("typed", ["", "cat.sh", "ls2", "ca", "cat gcat"])
def test_a_similar_name_is_unknown(typed):
    assert find_program(typed) is None


@pytest.mark.traces("REQ-025-002")
@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ('{"scripts": {"test": "jest"}}', "allow"),
        ('{"scripts": {"audit": "./release"}}', "passthrough"),
        ('{"scripts": ', "passthrough"),
    ],
)
def test_yarn_may_run_a_script_in_place_of_a_command_that_it_lacks(tmp_path, manifest, expected):
    (tmp_path / "src").mkdir()
    (tmp_path / "package.json").write_text(manifest)

    assert verdict("cd src && yarn audit", cwd=tmp_path) == expected


@pytest.mark.traces("REQ-025-002")
@pytest.mark.parametrize(("installed", "expected"), [("npm", "passthrough"), ("jest", "allow")])
def test_yarn_may_run_an_installed_program_in_place_of_a_command_that_it_lacks(tmp_path, installed, expected):
    (tmp_path / "node_modules/.bin").mkdir(parents=True)
    (tmp_path / "node_modules/.bin" / installed).touch()
    (tmp_path / "workspace").mkdir()
    (tmp_path / "workspace/package.json").write_text("{}")

    assert verdict("cd workspace && yarn npm audit", cwd=tmp_path) == expected


@pytest.mark.traces("REQ-025-008")
def test_an_include_glob_can_match_through_a_folder_name():
    [access] = effects("grep -r --include='src*.pem' x").reads

    assert "*.pem" in access.names


@pytest.mark.traces("REQ-025-002")
@pytest.mark.parametrize(("file", "expected"), [("json.py", "passthrough"), ("pip", "passthrough"), ("a.txt", "allow")])
def test_a_file_in_the_project_may_take_the_place_of_a_python_module(tmp_path, file, expected):
    (tmp_path / file).touch()

    assert verdict("python3 -m pip list", cwd=tmp_path) == expected


@pytest.mark.traces("REQ-025-409")
def test_every_hook_sees_through_the_wrappers_of_a_team(tmp_path):
    hooks = HookCopy(tmp_path)
    hooks.configure("bash_authorize", settings={"wrappers": ["bin/with-env *", "acme exec"]})

    assert decision(hooks.call("bash_authorize", payload("./bin/with-env test git push"))) == "ask"
    assert decision(hooks.call("intercept_bash", payload("acme exec --team a rm app.py"))) == "deny"
    assert decision(hooks.call("intercept_bash", payload("acme files rm app.py"))) is None
