import pytest

from hooklib.shell import limits
from support.large_commands import SHAPES
from support.shell import answer, effects, verdict


@pytest.mark.traces("REQ-020-143", "REQ-025-012")
@pytest.mark.parametrize("shape", SHAPES)
def test_padding_does_not_step_round_a_guard(shape, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 3000)  # the same paths, in a hundredth of the time
    command = "rm -rf build\n".join([SHAPES[shape](300).removesuffix("\n") + "\n", ""])
    assert verdict(command, "intercept_bash") in ("deny", "ask")
    assert verdict(command) == "ask"


@pytest.mark.parametrize("shape", ["heredoc", "long word", "comments"])
def test_a_megabyte_is_read_to_its_end(shape):
    command = SHAPES[shape](22_000) + "\nrm x"
    assert len(command) > 2**20
    assert answer(command, "intercept_bash")["rule"] == "delete"


@pytest.mark.parametrize("shape", ["pipeline", "list"])
def test_ten_thousand_commands_are_approved(shape):
    assert verdict(SHAPES[shape](10_000)) == "allow"


@pytest.mark.traces("REQ-018-010")
@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("echo " + "a" * limits.MAX_CHARACTERS, "longer than 2,000,000 characters"),
        (SHAPES["nested case"](limits.MAX_DEPTH + 1), "nested more than 100 deep"),
        (SHAPES["brace product"](40), "too many commands, words or expansions"),
    ],
    ids=["size", "depth", "work"],
)
def test_the_answer_names_the_limit(command, limit):
    assert limit in effects(command).too_large
    for hook in ("intercept_bash", "bash_authorize"):
        assert "too large to check" in answer(command, hook)["reason"]
