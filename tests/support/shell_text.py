"""Generates shell text from a seeded random source, for comparing the parser with bash.

The only programs named are `echo`, `:`, `cat` and the canary `MARK`, and the only file is /dev/null.
"""

import shutil
import subprocess

from hooklib.shell import nodes, parse

BASH = shutil.which("bash")

_COMMANDS = [
    *["echo W", "echo W W", ": W", "MARK", "MARK W", "x=W", "x=W MARK", "a=(W W)", "a[W]=1", "echo W >/dev/null"],
    *["cat <<< W", "cat <<E\nW\nE\n:", "cat <<'E'\nW\nE\n:", "cat <<-E; C\n\tW\n\tE\n:", "echo W # W\n:"],
    *["C; C", "C\nC", "C && C", "C || C", "C | C", "C |& C", "C & C", "! C", "time C", "( C )", "(C)", "{ C; }"],
    *["if C; then C; fi", "if C\nthen C\nelif C; then C; else C; fi", "while C; do break; done"],
    *["for v in W W; do C; done", "for ((i=0; i<1; i++)) { C; }", "case W in W|*) C;; esac"],
    *["case W in (a) C ;& *) C\nesac", "f() { C; }; f", "function g { C; } 2>&1; g", "(( W + 1 ))"],
    *["[[ W == W ]]", "[[ -n W && ( W < W || ! W ) ]]", "[[ W =~ ^(a|W)$ ]]"],
]
_WORDS = [
    *["a", "b", "1", "MARK", "-n", "$x", "${x}", "$1", "$#", "\\a", "\\ ", "a#b", "{a,b}", "é", "$'a\\'b'"],
    *["WW", '"W"', "'W'", '$"W"', "$(C)", "$( C\n)", "`C`", "<(C)", "$((W))", "$[W]"],
    *["${y:-W}", '"${y:-W}"', "${x#W}", "${x/a/W}", "${a[W]}", "${x:W}"],
]
_NOISE = [
    *" \n;&|()<{}[]'\"`\\$#!=",
    "\\\n",
    ";;",
    "&&",
    "((",
    "))",
    "$(",
    "${",
    "<<E",
    "\nE\n",
    " fi ",
    " do ",
    " in ",
]


def command(random, depth=3):
    """Text that is mostly valid."""
    return _fill(random, "C", depth)


def _fill(random, template, depth):
    pieces = []
    for character in template:
        if character == "C":
            pieces.append(_fill(random, random.choice(_COMMANDS if depth > 0 else _COMMANDS[:4]), depth - 1))
        elif character == "W":
            pieces.append(_fill(random, random.choice(_WORDS if depth > 0 else _WORDS[:15]), depth - 1))
        else:
            pieces.append(character)
    return "".join(pieces)


def damaged(random, text):
    """`text` with a few pieces of syntax put in or taken out."""
    for _ in range(random.randint(1, 2)):
        at = random.randrange(len(text) + 1)
        text = text[:at] + random.choice([random.choice(_NOISE), ""]) + text[at + random.randint(0, 1) :]
    return text


def bash_accepts(text):
    """`bash -n` reads without running. It reports an error inside `[[ ]]` and still exits 0."""
    done = subprocess.run([BASH, "-n"], input=text.encode(), capture_output=True, check=False)
    complaints = [line for line in done.stderr.splitlines() if line.startswith(BASH.encode())]
    return done.returncode == 0 and all(b"warning:" in line for line in complaints)


def is_fully_read(text):
    """Whether the parser found no error and nothing unreadable, at any depth."""
    waiting = [parse(text)]
    while waiting:
        item = waiting.pop()
        if isinstance(item, nodes.Unreadable) or (isinstance(item, nodes.Script) and item.error):
            return False
        waiting += item if isinstance(item, (list, tuple)) else getattr(item, "__dict__", {}).values()
    return True
