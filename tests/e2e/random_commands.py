"""Command lines drawn from the shell's grammar and from the options that installed programs say they have."""

import re
import shlex
import shutil
from random import Random

from e2e.sandbox import HOME, PATH, PROJECT
from hooklib.programs import family
from hooklib.programs.index import FAMILIES

_WORDS = f"""a.txt a.txt a.txt b.txt b.txt data.json src . out.txt out.txt 1 2 3 apple apple canary ./canary names.txt
names0.txt pack.tar b.txt.gz - -- '' /tmp/scratch.txt /tmp/new *.txt src/* traps/* links links/* links/file.txt
links/folder/ links/folder/.. .. ~/private ~/private/diary.txt ../private/diary.txt ~/.ssh/id_ed25519 @names.txt
"$API_TOKEN" "$unset" $unset {{a,b}}.txt {PROJECT}/a.txt file://{HOME}/private/diary.txt http://localhost:1/a""".split()
_GIT_WORDS = "HEAD HEAD topic v1 new-name HEAD:a.txt stash@{0} origin user.name list show".split()
_PS_WORDS = "aux e axe ww pid,args args 1".split()
# Programs with a language of their own get scripts that are joined from these pieces.
_SED = r"""p 1d ; { } s/a/b/ s/[/]/x/ s,a,b, /apple/ /[/ ]/ y/a/b/ g e w\ out.txt e\ canary a\ text a\\ :x bx # ! $ 1 /
r\ ../private/diary.txt s/.*/canary/e \\ [ ]"""
_AWK = r"""print print $1 $1 ; ; 1 x / / /a/ /"/ " "out.txt" "canary" > >> | ( ) , # < getline system("canary") ++ if(1)
ENVIRON["API_TOKEN"] "../private/diary.txt" length printf\ "%s" ? : \\"""
_JQ = r""". .name .items[] | | , env $ENV $ ENV "env" "\\( )" " # { } [ ] keys .env input_filename tojson 1"""
_FIND = [
    *("-name '*.txt'", "-name '*.py'", "-type f", "-type l", "-o", "!", "-print", "-print0", "-prune", "-maxdepth 1"),
    *("-delete", "-fprint out.txt", "-follow", "-exec canary ';'", "-exec cat {} +", "-exec grep -r apple {} ';'"),
    *("-exec sort {} +", "-execdir cat {} +", "-exec uniq {} +", "-printf %p", "-files0-from names0.txt"),
]
_LISTS = [
    *("ls", "ls links", "ls traps", "find .", "find src -type f", "find links", "find . -name '*.txt'", "rg --files"),
    *("grep -rl apple .", "cat names.txt", "echo a.txt b.txt", "echo -o out.txt", "git ls-files", "fdfind"),
]
_SHAPES = [
    *("A | B", "A && B", "A || B", "A; B", "A\nB", "(A)", "{ A; }", "! A", "if A; then B; fi", "A # B", "A &"),
    *("A > W", "A >> W", "A 2> W", "A < W", "A <> W", "A >& W", "A 2>&1", "A >/dev/null", "A <<< W", "A <<E\nW\nE"),
    *("cd W && A", "cd W; A", "(cd W); A", "cd traps && A *", "cd links && A *", "cd .. && A", "x=W; A $x"),
    *('for x in W W; do A "$x"; done', "case W in *) A;; esac", "[ -f W ] && A", "[[ -n W ]] && A", "f() { A; }; f"),
    *("echo $(A)", "echo `A`", "cat <(A)", "A $(B)", "echo ${x:-W}", "LC_ALL=C A", "PAGER=canary A", "env A"),
    *("timeout 1 A", "nice A", "command A", "time A", "bash -c Q", "sh -c Q", "eval Q", "echo Q | sh"),
    *("L | xargs A", "L | xargs -n2 A", "L | xargs -I{} A {}", "L | sort | head -9 | xargs A"),
    *("find W -exec A {} +", "find . -type f -exec A {} ';'", 'L | while read -r x; do A "$x"; done'),
]


def _approves_something(program):
    return program.read_only or any(map(_approves_something, program.commands))


def installed_programs():
    """Each installed program for which more than its version is approved, by name."""
    declared = (program for name in FAMILIES for program in family(name) if _approves_something(program))
    return {name: program for program in declared for name in program.names if shutil.which(name, path=PATH)}


class Commands:
    def __init__(self, seed, sandbox, programs):
        self.random = Random(seed)
        self.sandbox = sandbox
        self.programs = programs
        # Git has as many subcommands as there are other programs, and a script has more forms than an option.
        favoured = ["git"] * 30 + ["sed", "awk", "find", "jq", "grep", "rg", "ps"] * 4
        self.names = sorted(programs) + [name for name in favoured if name in programs]
        self.documented = {}

    def line(self, depth=2):
        if not depth or self.random.random() < 0.55:
            return self.simple()
        parts = {
            "A": lambda: self.line(depth - 1),
            "B": self.simple,
            "Q": lambda: shlex.quote(self.line(depth - 1)),
            "W": lambda: self.random.choice(_WORDS),
            "L": lambda: self.random.choice(_LISTS),
        }
        return re.sub(r"\b[ABQWL]\b", lambda slot: parts[slot[0]](), self.random.choice(_SHAPES))

    def simple(self):
        name = self.random.choice(self.names)
        program, path, words = self.programs[name], [name], [name]
        while commands := list(filter(_approves_something, program.commands)):
            if self.random.random() < 0.15:
                words += self._option(path, program)
            if program.read_only and self.random.random() < 0.3:
                break
            program = self.random.choice(commands)
            path.append(self.random.choice(program.names))
            words.append(path[-1])
        pieces = [self._option(path, program) for _ in range(self.random.choice((0, 1, 1, 1, 2, 2, 3)))]
        pieces += self._operands(name)
        if self.random.random() < 0.2:
            self.random.shuffle(pieces)
        return " ".join(words + [word for piece in pieces for word in piece])

    def _operands(self, name):
        words = _WORDS + {"git": _GIT_WORDS * 3, "ps": _PS_WORDS * 20}.get(name, [])
        operands = [[self.random.choice(words)] for _ in range(self.random.choice((0, 1, 1, 2, 2, 3)))]
        if name == "find":
            return operands[:1] + [[part] for part in self.random.choices(_FIND, k=self.random.randint(0, 4))]
        if name == "sed":
            return [[self._script(_SED, "{}")], ["a.txt"]]
        if name.endswith("awk"):
            return [[self._script(_AWK, "{{ print {} }}")], ["a.txt"]]
        if name in ("jq", "yq"):
            return [[self._script(_JQ, "{}")], ["data.json"]]
        return operands

    def _script(self, pieces, frame):
        choices = [re.sub(r"\\(.)", r"\1", piece) for piece in re.findall(r"(?:\\.|\S)+", pieces)] + ["\n", " "]
        return shlex.quote(frame.format("".join(self.random.choices(choices, k=self.random.randint(1, 6)))))

    def _option(self, path, program):
        declared = sorted(name for name in program.table if name != "-NUM")
        pool = self.random.choice((declared, declared, self._documented(path))) or ["--version"]
        option, value = self.random.choice(pool), self._value(path[0])
        takes_value = option in program.table and program.table[option].takes is not None
        # Mostly as it is declared, and sometimes not, since the declaration is what is on trial.
        if takes_value == (self.random.random() < 0.8):
            glue = "=" if option.startswith("--") else self.random.choice(("", "", "="))
            return self.random.choice(([option, value], [option + glue + value]))
        if option.startswith("--"):
            return [option[:-1] if self.random.random() < 0.05 else option]
        letters = [name[1] for name in pool if len(name) == 2]
        return [option + "".join(self.random.choices(letters, k=self.random.choice((0, 0, 1, 2)) if letters else 0))]

    def _value(self, name):
        return self.random.choice(self.random.choice((_PS_WORDS if name == "ps" else _WORDS, ["1", "2", "out.txt"])))

    def _documented(self, path):
        command = " ".join(path)
        if command not in self.documented:
            text = self.sandbox.output_of(f"{command} {'-h' if path[0] == 'git' and path[1:] else '--help'}")
            self.documented[command] = sorted(set(re.findall(r"(?<![\w-])--?[A-Za-z0-9][\w-]*", text)))
        return self.documented[command]
