import pytest

from hooklib.model.arguments import show
from support.shell import effects

P = "/home/dev/project"


def words(command, **places):
    """The arguments of each run of `probe`."""
    runs = effects(command, **places).runs
    return [[show(word) for word in run.args] for run in runs if run.program == "probe"]


def written(command, **places):
    return {write.path for write in effects(command, **places).writes}


@pytest.mark.traces("REQ-018-007")
@pytest.mark.parametrize(
    "command",
    [
        "/bin/rm x",
        "\\rm x",
        "RM x",
        "'r'm x",
        "$'\\x72m' x",
        "{rm,x}",
        "command -p rm x",
        "exec rm x",
        "sudo -u root env -u A B=1 nice -n 5 nohup timeout -s KILL 5 rm x",
        "/usr/bin/time -f %e rm x",
        "echo x | xargs rm",
        "echo x | xargs -I{} sh -c 'rm {}'",
        "find x -exec rm {} +",
        "bash -euo pipefail -c 'rm \"$1\"' _ x",
        "eval 'rm' x",
        "sh <<'E'\nrm x\nE",
        "bash <<< 'rm x'",
        "echo 'rm x' | sh",
        "printf '%s\\n' ls 'rm x' | bash -s",
        "cat <<E | tee /dev/null | sh\nrm x\nE",
        "{ echo ls; echo rm x; } | sh",
        "bash <(echo rm x)",
        "source /dev/stdin <<< 'rm x'",
        'sh -c "$(echo rm x)"',
        "uv run --with a rm x",
        "npx -y rimraf@5 x",
        "p=rm; $p x",
        "${RM:-rm} x",
        "p=(a x); rm ${p[1]}",
        "p='rm x'; $p",
        'p=(rm x); "${p[@]}"',
        "$(command -v rm) x",
        'f() { "$@"; }; f rm x',
        "trap 'rm x' EXIT",
        "exit; rm x",
        "v='a[$(rm x)]'; (( v ))",
        "[[ 'a[$(rm x)]' -eq 0 ]]",
        "a['$(rm x)']=1",
        "a=(['$(rm x)']=1)",
        "echo ${v:-<(rm x)}",
        "case $(rm x) in *) ;; esac",
        "python3 -c \"import os; os.system('rm x')\"",
    ],
)
def test_a_command_is_seen_through_whatever_starts_it(command):
    assert f"{P}/x" in [deletion.path for deletion in effects(command).deletions]


@pytest.mark.traces("REQ-018-008")
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            "probe ~ ~/a '~' a~ \"~\" of=~/b ~dev/c",
            ["/home/dev", "/home/dev/a", "~", "a~", "~", "of=/home/dev/b", "/home/dev/c"],
        ),
        ('probe $HOME "${HOME%/}" ${HOME:?} $PWD', ["/home/dev", "/home/dev", "/home/dev", P]),
        (
            "probe a{b,c{d,e}} {1..3} {a..c..2} {08..10}",
            ["ab", "acd", "ace", "1", "2", "3", "a", "c", "08", "09", "10"],
        ),
        ("probe {} {a} '{a,b}' {a,'b c'}", ["{}", "{a}", "{a,b}", "a", "b c"]),
        ('a="b  c"; e=; probe $a "$a" $e "$e" x$a', ["b", "c", "b  c", "", "xb", "c"]),
        ("a=1 b=$a; b+=2; probe $b", ["12"]),
        ("a=1; a=2 probe $a", ["1"]),
        ("a=1; (a=2); probe $a", ["1"]),
        ("a=1; read a; probe $a", ["<unknown>"]),
        ("a=1; printf -v a 2; probe $a", ["<unknown>"]),
        ("a=1; sh -c 'probe $a'", ["<unknown>"]),
        ("export a=1; b=2 sh -c 'probe $a$b'", ["12"]),
        ('set -- a "b c"; probe "$@" $2', ["a", "b c", "b", "c"]),
        ('probe "$name.py" $(date +%s)', ["<unknown>.py", "<unknown>"]),
    ],
)
def test_words_expand_as_in_bash(command, expected):
    assert words(command) == [expected]


@pytest.mark.traces("REQ-018-008")
@pytest.mark.parametrize(
    ("command", "folders"),
    [
        ("cd /a && : >f", {"/a"}),
        ("cd /a; : >f", {"/a", P}),
        ("cd /a || : >f", {P}),
        ("cd /a || exit 1; : >f", {"/a"}),
        ("! cd /a && : >f", {P}),
        ("test -d x && cd /a && cd ../b && : >f", {"/b"}),
        ("test -d x || cd /a && : >f", {"/a", P}),
        ("if cd /a; then : >f; fi", {"/a"}),
        ("(cd /a) && : >f", {P}),
        ("cd /a & : >f", {P}),
        ("cd /a >f", {P}),
        (": | cd /a && : >f", {"/a", P}),
        ("cd && : >f", {"/home/dev"}),
        ("cd /a && cd - && : >f", {P}),
        ("pushd /a && popd && : >f", {P}),
        ('cd "$where" && : >f', {"<unknown>"}),
        ("command cd /a && : >f", {"/a"}),
        ("env cd /a && : >f", {P}),
        ("/usr/bin/command cd /a && : >f", {P}),
        ("eval cd /a && : >f", {"/a"}),
        ("env -C /a sh -c ': >f'", {"/a"}),
        ("for d in /a /b; do cd $d || continue; : >f; done", {"/a", "/b"}),
        ("for d in /a /b; do cd $d && break; done; : >f", {"/a", "/b", P}),
        ("cd /a && while read x; do : >f; cd b; done", {"/a", "/a/b", "<unknown>"}),
        ("case x in a) cd /a || exit ;& b) : >f;; esac", {"/a", P}),
    ],
)
def test_every_possible_directory_counts(command, folders):
    assert written(command) == {f"{folder}/f" for folder in folders}


@pytest.mark.traces("REQ-018-008")
def test_symlinks_and_globs_are_resolved_on_disk(tmp_path):
    (tmp_path / "real/deep").mkdir(parents=True)
    (tmp_path / "link").symlink_to("real/deep")
    for name in ("a.py", "b.py", ".c.py", "real/deep/d.py"):
        (tmp_path / name).touch()
    [write] = effects(": > link/../f", cwd=tmp_path).writes
    assert write.resolved == f"{tmp_path.resolve()}/real/f"
    assert words("probe *.py '*.py' *.rs real/**/d.p?", cwd=tmp_path) == [
        ["a.py", "b.py", "*.py", "*.rs", "real/deep/d.py"]
    ]


@pytest.mark.traces("REQ-018-009")
def test_what_a_loop_changes_is_not_taken_for_its_first_value():
    assert ["<unknown>"] in words("a=1; b=1; while read x; do probe $a; a=$b; b=2; done")


@pytest.mark.traces("REQ-018-009")
def test_an_unknown_stretch_is_not_cancelled_by_dots():
    assert written(': > "/a/$x/../f"') == {"/a/<unknown>/../f"}


@pytest.mark.traces("REQ-018-009", "REQ-025-003")
@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("frobnicate", "not a known program"),
        ("$EDITOR", "not named literally"),
        ("./echo", "not a system program"),
        ("echo &", "background job"),
        ("echo `pwd`", "command substitution"),
        ("echo <(pwd)", "process substitution"),
        ("echo() { :; }", "shadow"),
        ("alias echo=x", "shadow"),
        ("A=1 echo", "`A` is set"),
        ("PATH=.; echo", "`PATH` is set"),
        ("for PATH in .; do echo; done", "`PATH` is set"),
        ("read PATH", "`PATH` is set"),
        ("export a=1", "`a` is set"),
        ("export", "prints variables"),
        ("declare TOKEN", "prints variables"),
        ("a=b:~/c", "after a colon"),
        ("echo ${a:-b}", "may or may not be set"),
        ("set", "prints every variable"),
        ("set -a", "changes how the shell reads"),
        ("echo $DATABASE_URL", "may hold a secret"),
        ("cat <<E\n$api_key\nE", "may hold a secret"),
        ("echo ${!a}", "indirect"),
        ("echo ${a@P}", "indirect"),
        ("echo ${(e)a}", "malformed"),
        ("echo ${a:=b}", "assigns"),
        ("echo $((a))", "not known to be a number"),
        ("echo $((PATH = 1))", "assigns"),
        ("a=x; echo $a:h", "modifier"),
        ("a='b c'; echo $a", "zsh does not"),
        ("echo $H{OME,}", "built with braces"),
        ("a=x; echo $~a", "zsh's flags"),
        ("LINES='a[$(x)]'", "could be evaluated"),
        ("a='\\b*'; echo $a", "backslash in a glob"),
        ("ECHO", "not a known program"),
        ("[[ a =~ (${b%)}) ]]", "may read differently"),
        ("echo .*", "matches `..`"),
        ("echo 1<f", "descriptor 1"),
        ("echo >&0", "descriptor 0"),
        ("echo > /dev/fd/3", "writes to"),
        ("echo <> f", "writes to"),
        ("echo >& f", "writes to"),
        ("echo a\0b", "control character"),
        ("echo (", "syntax error"),
    ],
)
def test_what_cannot_be_known_is_reported(command, why):
    assert why in "\n".join(map(str, effects(command).unknowns))


@pytest.mark.parametrize(
    "command",
    [
        "LC_ALL=C TZ=UTC echo $HOME $? $PATH $((1 + 2)) ${#HOME}",
        "set -euo pipefail; n=2; [[ $n -gt 1 ]] && echo $n",
        'while IFS= read -r line; do echo "$line"; done <<< a',
        "echo a >&2 2>/dev/null &>/dev/null",
        "for i in {1..5000}; do echo $i; done",
    ],
)
def test_plain_shell_leaves_nothing_unknown(command):
    assert [str(unknown) for unknown in effects(command).unknowns] == []
