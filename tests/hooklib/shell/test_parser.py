import subprocess

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hooklib.shell import nodes, parse
from support import shell_text
from support.shell import effects, verdict


def has_modern_bash():
    probe = [shell_text.BASH or "false", "-c", "(( BASH_VERSINFO[0] * 10 + BASH_VERSINFO[1] >= 52 ))"]
    return subprocess.run(probe, check=False).returncode == 0


needs_bash = pytest.mark.skipif(not has_modern_bash(), reason="compares with bash 5.2 or later")

VALID = [
    "",
    "# only a comment",
    "a |\n b &&\n c ||\n d",
    "! ! a",
    "time -p -- a | b",
    "time",
    "a & b &",
    "{ { a; } }",
    "if (a) then b; fi",
    "while [[ a ]] do b; done",
    "until a; do b; done <in >out",
    "for x do a; done",
    "for x\nin a b\ndo c; done",
    "for x in; { a; }",
    "for ((;;)); do a; done",
    "select x in a; do b; done",
    "case a in esac",
    "case a in (esac) ;; b|c) d ;& e) ;;& f) g\nesac",
    "f() (a)",
    "f ( ) \n if a; then b; fi",
    "function f (a)",
    "function f() { a; }",
    "coproc name { a; }",
    "coproc a b",
    "a=(\n[k y]=1 # note\n b) c+=(d) e[1 + 2]=f g",
    "declare -a a=(b c)",
    "x=1 if",
    "echo if then } ]] !",
    "[[ a == @(b|c) && ! ( -f d || e < f ) ]]",
    "[[ a =~ (b c)|d ]]",
    "[[\n a == b\n]]",
    "((a = (b + 1) * 2))",
    "((a) ; b)",
    "a 2>&1 3<&- >|b <>c &>>d {fd}>e <<<f",
    "a<(b) >(c)",
    "echo ${#a[@]} ${!b} ${c:1:2} ${d//\\}/e} ${#} ${f:-'}'} $",
    "echo $(cat <<E\nbody\nE)",
    "echo $(# a comment )\n)",
    "echo `echo \\`a\\``",
    'cat <<"a"$b\nx\na$b',
    "i\\\nf a; th\\\nen b; fi",
    "echo a\\",
]
INVALID = [
    ";",
    "a;;",
    "a &;",
    "a | ! b",
    "a |",
    "&& a",
    "()",
    "{ a }",
    "{ a; } b",
    "{ a; } >f }",
    "(a) (b)",
    "if a; then fi",
    "while a; done",
    "for x in a do b; done",
    "for ((a)); do b; done",
    "case a in b) c;; d",
    "f() a",
    "((a)\nif b; then c; fi)",
    "in",
    "]]",
    "a >",
    "a > 2>b",
    "echo a=(b)",
    "a=(b; c)",
    "a=([b)",
    "[[ a b ]]",
    "[[ -f ]]",
    "[[ a == ]]",
    "echo 'a",
    'echo "a',
    "echo `a",
    "echo $(a",
    "echo $(if)",
    "echo ${a",
    "echo $((a",
    "for f (*.md) echo $f",
]


@pytest.mark.traces("REQ-018-005")
@pytest.mark.parametrize("text", VALID)
def test_valid_text_is_read(text):
    assert shell_text.is_fully_read(text)


@pytest.mark.traces("REQ-018-013")
@pytest.mark.parametrize("text", INVALID)
def test_invalid_text_is_an_error(text):
    assert parse(text).error


@needs_bash
def test_bash_agrees_with_both_tables():
    assert [text for text in VALID + INVALID if shell_text.bash_accepts(text) != (text in VALID)] == []


@pytest.mark.traces("REQ-018-005")
@needs_bash
@given(st.randoms(use_true_random=False))
def test_generated_text_that_bash_accepts_is_read(random):
    text = shell_text.command(random, depth=2)
    assume(shell_text.bash_accepts(text))
    assert not parse(text).error


@pytest.mark.traces("REQ-025-003")
@needs_bash
@given(st.randoms(use_true_random=False))
def test_nothing_that_bash_rejects_is_approved(random):
    text = shell_text.damaged(random, shell_text.command(random, depth=2).replace("MARK", "pwd"))
    assert verdict(text) != "allow" or shell_text.bash_accepts(text)


@pytest.mark.traces("REQ-018-013")
@given(st.text("ab1 \t\n;&|()<>{}[]'\"`\\$#!=*~,.-\0é", max_size=40))
def test_any_text_is_analysed_and_a_syntax_error_is_reported(text):
    assert effects(text).unknowns or not parse(text).error


@given(st.text(st.characters(min_codepoint=4), max_size=30))
def test_quoted_text_reaches_the_program_unchanged(text):
    single = "'" + text.replace("'", "'\\''") + "'"
    double = '"' + "".join("\\" * (character in '$`"\\') + character for character in text) + '"'
    assert [run.args for run in effects(f"a {single} {double}").runs] == [[text, text]]


@pytest.mark.traces("REQ-018-005")
@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("cat <<E\na\n E\nEE\nE", "a\n E\nEE\n"),
        ("cat <<E\nE", ""),
        ("cat <<E\na", "a\n"),
        ("cat <<E\na\n", "a\n"),
        ("cat <<-E\n\ta\n\tE", "a\n"),
        ("cat <<E\na\\\nb \\$c\nE", "ab $c\n"),
        ("cat <<'E'\na\\\nE", "a\\\n"),
        ("cat <<''\na\n\nb", "a\n"),
    ],
)
def test_heredoc_bodies(text, body):
    parts = parse(text).body.commands[0].redirects[0].target.parts
    assert "".join(part.value for part in parts) == body


@pytest.mark.traces("REQ-018-006")
def test_the_lines_before_an_error_count_and_its_own_line_does_not():
    script = parse("a; b\nc; )\nd")
    assert [command.words[0].bare for command in script.body.commands] == ["a", "b"]
    assert script.error == "unexpected `)`"


@pytest.mark.traces("REQ-018-013")
@pytest.mark.parametrize("text", ["rm *.o(.)", "rm !(keep)"])
def test_a_glob_that_plain_bash_lacks_is_unknown_and_hides_nothing(text):
    assert isinstance(parse(text).body.commands[0].words[1].parts[-1], nodes.Unreadable)
    assert effects(text).deletions


@pytest.mark.parametrize(
    "text", ["echo a >! app.py", "echo a >>!app.py", "{ echo a; } >! app.py", "noglob echo >app.py"]
)
def test_zsh_forms_name_their_file(text):
    assert [write.path for write in effects(text).writes] == ["/home/dev/project/app.py"]
