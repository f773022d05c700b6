"""`Call`, through which a declaration reports what a program would do, and the `Recorder` that collects the reports."""

from __future__ import annotations

import os

from ..model.arguments import A_DOWNLOAD, ANYTHING, DOWNLOADED, Arg, is_known, tokens, unknown_output
from ..model.effects import Access, Effects, Hazard, Run, Unknown, absolute
from ..model.places import Places
from ..shell.limits import STEPS_PER_PATH, Budget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

SYSTEM_BIN = frozenset(
    ("/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin", "/opt/homebrew/bin")
)
_STDIN_NAMES = ("-", "/dev/stdin", "/dev/fd/0")
# Writing to these changes nothing, provided that descriptors 1 and 2 never point at an input file.
SAFE_STREAMS = frozenset(("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"))
_OTHER_STREAMS = ("/dev/tty", "/dev/stdin", "/dev/zero")
_STREAM_FOLDERS = ("/dev/fd/", "/dev/pts/", "/dev/tcp/", "/dev/udp/", "/proc/self/fd/")
_REHEARSALS = frozenset(("dry", "dryrun", "help", "status", "check", "test", "plan", "diff", "validate", "lint"))
_STAGE_VARIABLES = """RAILS_ENV RACK_ENV NODE_ENV MIX_ENV APP_ENV FLASK_ENV DJANGO_SETTINGS_MODULE
    ASPNETCORE_ENVIRONMENT ENV ENVIRONMENT STAGE DATABASE_URL PGHOST PGDATABASE"""


def is_production(text: str) -> bool:
    return any(token in ("prod", "production", "prd") for token in tokens(text))


def is_live_target(target: str) -> bool:
    """For `HOST:PATH`: whether the host is called production, or the path is one that a server serves from."""
    host, _, path = target.partition(":")
    return is_production(host) or path.startswith(("/var/www", "/srv/", "/etc/", "/opt/", "/usr/"))


def is_stream(location: str) -> bool:
    return location in SAFE_STREAMS or location in _OTHER_STREAMS or location.startswith(_STREAM_FOLDERS)


class Recorder:
    """Collects the effects of one command line, and counts the work against its limits."""

    def __init__(self, places: Places) -> None:
        self.places = places
        self.effects = Effects(places)
        self.budget = Budget()
        self._paths_seen: set[tuple[str, str]] = set()

    def gate(self, why: str) -> Unknown:
        self.effects.unknowns.append(Unknown(why))
        return self.effects.unknowns[-1]

    def access(self, path: str, cwd: str, how: str, run: Run | None) -> Access:
        if (path, cwd) not in self._paths_seen:
            self._paths_seen.add((path, cwd))
            self.budget.spend(STEPS_PER_PATH)
        self.budget.spend((len(path) + len(cwd)) // 4)
        return Access(path, cwd, how, run, self.places)


class Call:
    """One start of a program. The methods that need the shell's state are filled in by `effects.invocation`."""

    def __init__(self, recorder: Recorder, run: Run, stdin: Arg) -> None:
        self.recorder = recorder
        self.run = run
        self.name, self.args, self.cwd = run.program, run.args, run.cwd
        self.stdin = stdin
        self.output = unknown_output(stdin)
        self.environment: dict[str, tuple[Arg, ...]] = {}

    # What the call can see.

    def variable(self, name: str) -> Arg | None:
        """A variable's value, if this command line sets it."""
        raise NotImplementedError

    def contents(self, file: Arg) -> Arg | None:
        """The text behind a file operand, where the command line itself supplies it."""
        return self.stdin if file in _STDIN_NAMES else file.content

    def names_production(self, but: str = "") -> bool:
        """Whether `prod` is a word in a variable that the line sets, or in an argument other than `but`."""
        texts = [self.variable(name) or "" for name in (*self.environment, *_STAGE_VARIABLES.split())]
        run: Run | None = self.run
        while run:  # as in `dotenv -e .env.production -- prisma db push`
            texts += [word for word in run.args[:100] if not (but and but in word)]
            if run.node:  # as in `psql "$PROD_URL"`
                texts += [word.source for word in run.node.words[:100] if word.source.startswith(("$", '"$'))]
            run = run.parent
        return any(map(is_production, texts))

    def is_folder(self, path: str) -> bool:
        location = absolute(path, self.cwd)
        return path.endswith("/") or (is_known(location) and os.path.isdir(location))

    def spend_on(self, text: str, characters_per_step: int) -> None:
        """Count the reading of a script against the limits."""
        self.recorder.budget.spend(len(text) // characters_per_step)

    # What it does to files.

    def reads(
        self, path: str, *, recursive: bool = False, names: Sequence[str] = (), opens_links: bool = False
    ) -> None:
        """It shows a file's contents; with `recursive`, those of the files below it whose name is among `names`."""
        if path not in _STDIN_NAMES and path != "/dev/null":
            access = self._access(path, "read", recursive)
            access.names = access.names or tuple(names)
            access.opens_links |= opens_links
            self.recorder.effects.reads.append(access)

    def lists(self, path: str, *, recursive: bool = False) -> None:
        """It shows names, sizes or dates, and no contents."""
        self.recorder.effects.listings.append(self._access(path, "list", recursive))

    def writes(self, path: str, how: str = "output", *, source: str | None = None, recursive: bool = False) -> None:
        """`how` is tee, append, in-place, overwrite, patch, copy, move, code, attributes, folder or output."""
        if path in SAFE_STREAMS:
            return
        access = self.recorder.access(path, self.cwd, how, self.run)
        self.recorder.effects.unknowns.append(unknown := Unknown(f"`{self.name}` writes to {access}", self.run))
        unknown.change = access
        if not is_stream(access.location):
            access.recursive = recursive
            access.source = None if source is None else self.recorder.access(source, self.cwd, "read", self.run)
            self.recorder.effects.writes.append(access)

    def deletes(self, path: str, how: str = "delete", *, recursive: bool = False, names: Sequence[str] = ()) -> None:
        """`how` is delete or code."""
        access = self.recorder.access(path, self.cwd, how, self.run)
        access.recursive, access.names = recursive or access.searched, tuple(names)
        self.unknown(f"`{self.name}` removes {access}")
        self.recorder.effects.deletions.append(access)

    def _access(self, path: str, how: str, recursive: bool) -> Access:
        found = path.found if isinstance(path, Arg) else None
        access = self.recorder.access(found.roots[0] if found else path, self.cwd, how, self.run)
        access.recursive = recursive or bool(found)
        if found and isinstance(path, Arg):
            access.searched, access.opens_links, access.resplit = True, True, path.resplit
            access.names = () if recursive else found.names
        return access

    def enters(self, folder: str) -> None:
        """Later paths are relative to `folder`."""
        location = self.recorder.access(folder, self.cwd, "enter", self.run)
        self.cwd = self.run.folder = location.resolved if ".." in folder else location.location

    def uses_repository(self, how: str = "repository") -> None:
        """It obeys the current folder's configuration, which can name programs. As `patch`, it shows tracked files."""
        self.recorder.effects.repositories.append(self.recorder.access(".", self.cwd, how, self.run))

    # What else it does.

    def fetches(self, url: str) -> None:
        self.recorder.effects.fetches.append((url, self.run))
        self.output = A_DOWNLOAD

    def looks_up(self) -> None:
        """It sends its arguments over the network, to a registry, a cloud or a name server."""
        self.recorder.effects.lookups.append(self.run)

    def hazard(self, kind: str, what: str = "") -> None:
        """`kind` is a constant of `Hazard`. `what` names what was found; by default, the command."""
        self.recorder.effects.hazards.append(Hazard(kind, what or f"`{self.run}`", self.run))
        self.unknown(f"`{self.run}` is not read-only")

    def unknown(self, why: str) -> None:
        """It is not known to only read, which withholds approval."""
        self.recorder.effects.unknowns.append(Unknown(why, self.run))

    def withhold_if(self, words: Sequence[str], *marks: str, why: str) -> None:
        """Withhold approval for a word that holds one of `marks` in any case, or that could."""
        for word in words:
            if not is_known(word) or any(mark in word.lower() for mark in marks):
                self.unknown(f"`{self.name}`: `{word}` {why}")

    def gate(self, why: str) -> None:
        """Withhold approval for a reason that no team rule lifts."""
        self.recorder.gate(why)

    def sets_variable(self, name: str) -> None:
        raise NotImplementedError

    def evaluates_subscripts(self, text: str) -> None:
        """It takes `text` for a variable's name, and so runs a substitution in `a[$(...)]`."""
        raise NotImplementedError

    # What it starts.

    def set_environment(self, variables: dict[str, tuple[Arg, ...]]) -> None:
        raise NotImplementedError

    def runs(self, words: Sequence[str], *, stdin: Arg | None = None, in_shell: bool = False) -> None:
        """It starts another program, in `cwd` and with `environment`, and passes on its output."""
        raise NotImplementedError

    def runs_script(self, text: str, arguments: Sequence[Arg] = (), *, stdin: Arg = ANYTHING) -> None:
        """It starts a shell on `text`; `arguments` begin with `$0`."""
        raise NotImplementedError

    def runs_elsewhere(self, words: Sequence[str], place: Sequence[str] = ()) -> None:
        """It starts a command in a container, or on the host that `place` names. Only its hazards concern us."""
        raise NotImplementedError

    def runs_task(self, names: Sequence[str]) -> None:
        """It runs a script or task that we cannot open. Only a name that says what it does counts, as `deploy:prod`."""
        if not any("deploy" in name or "migrate" in name for name in names):
            return
        is_named = any("deploy" in tokens(name) or "migrate" in tokens(name) for name in names)
        is_rehearsal = any(not _REHEARSALS.isdisjoint(tokens(word)) for word in (*names, *self.args[:100]))
        if is_named and not is_rehearsal and (any(map(is_production, names)) or self.names_production()):
            self.hazard(Hazard.DEPLOY)

    def runs_downloaded_code(self, code: str) -> None:
        """Report the hazard if `code` came from the network."""
        if DOWNLOADED in code:
            self.hazard(Hazard.RUN_DOWNLOAD, f"`{self.name}` runs text that was just downloaded")
