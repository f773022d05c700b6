"""What `check` says of a pattern, held against what the hooks' own matching does with it."""

import shlex

import pytest

from hookbook.catalog.patterns import pattern_problem
from hooklib.rules.command_patterns import may_match
from support.shell import effects

pytestmark = pytest.mark.traces("REQ-010-142")


def matches(pattern, command):
    return any(may_match(shlex.split(pattern), run) for run in effects(command).runs)


@pytest.mark.parametrize(
    ("pattern", "meant", "character"),
    [
        ("terraform apply –auto-approve", "terraform apply -auto-approve", "U+2013 (en dash)"),
        ("git push —force", "git push --force", "em dash"),
        ("git push --force–with-lease", "git push --force-with-lease", "en dash"),
        ("terraform force–unlock", "terraform force-unlock", "en dash"),
        ("rm −rf", "rm -rf", "minus sign"),
        ("docker‑compose down", "docker-compose down", "non-breaking hyphen"),
        ("git commit -m “wip”", 'git commit -m "wip"', "left double quotation mark"),
        ("git\u00a0push", "git push", "no-break space"),
        ("git push\u200b", "git push", "zero width space"),
        ("git pu\u200dsh", "git push", "zero width joiner"),
        ("\ufeffgit push", "git push", "U+FEFF"),
        ("terrаform apply", "terraform apply", "cyrillic small letter a"),
        ("ср -r", "cp -r a b", "cyrillic"),
        ("git push -ｆ", "git push -f", "fullwidth"),
        ("git conﬁg", "git config", "ligature"),
        ("go test ./…", "go test ./...", "ellipsis"),
    ],
)
def test_a_character_that_was_never_typed(pattern, meant, character):
    assert not matches(pattern, meant)
    assert character in pattern_problem(pattern, "deny")


@pytest.mark.parametrize(
    "pattern",
    [
        *("rm -rf $HOME", 'rm -rf "${HOME}"', "kill $(pgrep x)", "kill `pgrep x`", "$EDITOR x", "rm -rf ~"),
        *("cat ~/.netrc", "dd of=~/x", "git {push,pull}", "echo x >out", "make 2>&1", "echo x>out", "cat x|sh"),
        *("make;", "make x&&make y", "sleep 9&", "git push <remote>", "git push # never", "CI=1 make", "time make"),
        "if x",
    ],
)
def test_shell_syntax_does_not_even_match_itself(pattern):
    assert pattern_problem(pattern, "deny")
    assert not matches(pattern, pattern)


@pytest.mark.parametrize("pattern", ["$ git push", "'git push'", "git/ push"])
def test_a_first_word_that_names_no_program(pattern):
    assert pattern_problem(pattern, "deny")
    assert not matches(pattern, "git push")


@pytest.mark.parametrize(
    "pattern",
    [
        *("cat café.txt", "cat 2023–2024.txt", "cat Bob’s.txt", "cat отчёт.txt", "cat 報告（１）.txt", "echo 👩‍💻"),
        *("git commit -m 'a – b'", "echo '$HOME'", r"echo \$HOME", "grep 'a | b'", "grep x$", "git reset HEAD~1"),
        *("git stash drop stash@{0}", r"find -exec rm {} \;", "ls --dir=~/x", "~/bin/deploy go", "$HOME/bin/deploy"),
        *("env CI=1 make", "go test ./...", "[ -f x ]", "git log --format=%h#%s", "'./my script.sh'"),
    ],
)
def test_a_pattern_that_matches_itself_is_accepted(pattern):
    assert matches(pattern, pattern)
    assert pattern_problem(pattern, "deny") is None


@pytest.mark.parametrize("operand", ["rich>=13", "https://example.com/?a=1&b=2;c"])
def test_an_operand_that_only_the_command_has_to_quote_is_accepted(operand):
    assert matches(f"fetch {operand}", f"fetch '{operand}'")
    assert pattern_problem(f"fetch {operand}", "deny") is None


def test_an_example_can_show_that_syntax_is_meant_as_text():
    assert matches("grep a|b", "grep 'a|b' x")
    assert pattern_problem("grep a|b", "deny", ["grep 'a|b' x"]) is None


def test_an_approval_needs_the_program_s_real_path():
    assert "the shell replaces it" in pattern_problem("~/bin/deploy", "allow")
