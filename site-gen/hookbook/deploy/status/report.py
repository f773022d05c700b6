"""`hookbook status`: is each hook registered, current and live, and if not, why."""

import os
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.load import Source
from hookbook.catalog.model import Catalog, Hook
from hookbook.clients.claude_code.hooks_table import are_same
from hookbook.clients.claude_code.places import PLUGIN_ROOT
from hookbook.clients.claude_code.settings import read_json, table
from hookbook.clients.claude_code.validity import Obstacle, obstacles
from hookbook.deploy.layout import AUTHORIZER, Layout, Route, spare_folder
from hookbook.deploy.status.probe import deployed_hooks, probe
from hookbook.deploy.status.survey import Installation, repeated, survey
from hookbook.deploy.store.bundle import chosen_hooks
from hookbook.deploy.store.record import Choice, Record, digest, file_digest, inspect_copy
from hookbook.shipped import SHIPPED
from hookbook.staging.copy import working_files
from hookbook.text import first_few


class Problem(Struct, frozen=True):
    cause: str
    fix: str


class Row(Struct, frozen=True):
    set: str
    scope: str
    route: str
    hook: str
    registered: bool
    left_out: bool  # by --only or --without
    trial: bool
    matches: bool | None  # None with no repository to compare it with
    live: bool | None  # None if it has no example to try
    leaves_marks: bool  # only a hook built on hooklib does
    last_fired: datetime | None
    last_error: str | None
    last_error_at: datetime | None


class Report(Struct):
    hooks: list[Row]
    problems: list[Problem]


@traces(spec="030", story="US-006", reqs=["REQ-030-014", "REQ-030-015"])
def status(source: Source, layout: Layout) -> Report:
    """Every set that a session in this project would get, compared with `source` where it came from there."""
    found = survey(layout)
    blocking = list(obstacles(layout))
    report = Report([], [Problem(obstacle.cause, obstacle.fix) for obstacle in blocking])
    working = {each.layout.name for each in found if each.enabled and each.registrations}
    # Switching a plugin off is how one takes the other route.
    sets = [each for each in found if each.layout.name and (each.enabled or each.layout.name not in working)]
    checks = [_Check(each, source, blocking) for each in sets]
    for check in checks:
        report.hooks += check.rows()
        report.problems += check.problems
    report.problems += _doubles(checks, [each for each in found if not each.layout.name])
    if not any(source.shipped or each.layout.name == layout.name for each in sets):
        fix = f"Run `hookbook deploy{source.root_option}`."
        report.problems.append(Problem(f"{layout.name} is not deployed in any scope.", fix))
    if source.catalog.findings:
        cause = f"The repository has mistakes, so nothing was compared with it: {source.catalog.findings[0]}"
        report.problems.append(Problem(cause, f"Run `hookbook check{source.root_option}`."))
    report.problems = list(dict.fromkeys(report.problems))
    return report


def _reference(source: Source, name: str, record: Record | None) -> Catalog | None:
    """The hooks that the set `name` should match, if they are at hand."""
    if name == AUTHORIZER:
        return Source.at(None, AUTHORIZER).catalog
    comparable = name == source.catalog.name and (not source.shipped or (record and record.shipped))
    return source.catalog if comparable and not source.catalog.findings else None


class _Check:
    """Looks at one installation."""

    def __init__(self, installation: Installation, source: Source, blocking: list[Obstacle]) -> None:
        self.installation, self.source, self.layout = installation, source, installation.layout
        self.folder = installation.folder or self.layout.plugin_folder
        self.copy = inspect_copy(self.folder, self.layout.name)
        self.reference = _reference(source, self.layout.name, self.copy.record)
        self.choice = self.copy.record.choice if self.copy.record else Choice()
        self.headers = deployed_hooks(self.folder, self.layout.name)
        self.stopped = not installation.enabled or any(each.file in (None, self.layout.settings) for each in blocking)
        self.registered_paths = [Path(word) for each in installation.registrations for word in installation.argv(each)]
        self.scripts = self._scripts()
        self.problems: list[Problem] = []
        self.outdated = self._outdated()

    def _scripts(self) -> dict[str, str]:
        """The file of each hook that is meant to be deployed here."""
        if self.copy.record:
            return self.copy.record.hooks
        return {path.stem: path.name for path in self.registered_paths if path.parent.name == self.folder.name}

    def _outdated(self) -> list[str]:
        if self.reference is None or not self.folder.is_dir():
            return []
        hooks = chosen_hooks(self.reference, self.choice)
        wanted = {path: digest(content) for path, content in working_files(self.reference, hooks).items()}
        record = self.copy.record
        deployed = record.files if record else {path: file_digest(self.folder / path) for path in wanted}
        dropped = set(self.scripts.values()) - wanted.keys()
        return sorted(dropped | {path for path in wanted if deployed.get(path) != wanted[path]})

    def _report(self, cause: str, fix: str = "") -> None:
        self.problems.append(Problem(cause, fix or self._redeploy()))

    def _redeploy(self) -> str:
        if (plugin := self.installation.plugin) and not self.installation.is_deployed:
            market = plugin.id.partition("@")[2]
            verb = "update" if self.installation.folder else "install"
            return f"Run `claude plugin marketplace update {market}`, then `claude plugin {verb} {plugin.id}`."
        name, source = self.layout.name, self.source
        command = self.layout.command("deploy", self.installation.route)
        if name == AUTHORIZER:
            return f"Run `{command}`."
        # A deploy acts on the repository that it is run in, or else on the shipped hooks.
        command += " --force" if self.copy.edited else ""
        shipped = self.copy.record.shipped if self.copy.record else source.shipped and name == SHIPPED
        if shipped:
            return f"Run `{command}`{'' if source.shipped else ' outside a hook repository'}."
        if name == source.catalog.name and not source.shipped:
            return f"Run `{command}{source.root_option}`."
        return f"Run `{command} --root DIR`, where DIR is the repository of {name}."

    def rows(self) -> list[Row]:
        self._check_copy()
        self._check_registrations()
        offered = {hook.name: hook.filename for hook in self.reference.deployable_hooks} if self.reference else {}
        names = {**({} if self.layout.name == AUTHORIZER else offered), **self.scripts}
        return [self._row(name, filename) for name, filename in sorted(names.items())]

    def _check_copy(self) -> None:
        if not self.folder.is_dir():
            self._report(f"{self.installation.place} names hooks whose folder is missing: {self.folder}.")
        elif self.copy.record and self.copy.edited:
            self._report(f"{self.folder} was edited by hand: {first_few(self.copy.edited)}.")
        elif self.installation.is_deployed and not self.copy.record:
            self._report(f"{self.folder} has lost its record, so it may have been edited.")
        if lost := [path for path in self.copy.missing if path not in self.scripts.values()]:
            self._report(f"Files are missing from {self.folder}: {first_few(lost)}.")
        if self.outdated:
            self._report(f"{self.folder} is outdated: the repository differs in {first_few(self.outdated)}.")

    def _check_registrations(self) -> None:
        installation, record = self.installation, self.copy.record
        if installation.plugin and not installation.enabled:
            fix = f"Run `claude plugin enable {installation.plugin.id} --scope {self.layout.scope}`."
            self._report(f"The plugin {installation.plugin.id} is disabled in {self.layout.scope} scope.", fix)
        if record is None or (self.stopped and not installation.registrations):
            return
        folder = PLUGIN_ROOT if installation.route is Route.plugin else self.layout.registered(self.folder)
        if any(path.is_relative_to(spare_folder(self.folder)) for path in self.registered_paths):
            self._report(f"A deploy to {self.folder} was interrupted.")
        elif len({each.key for each in installation.registrations}) < len(installation.registrations):
            self._report(f"{installation.place} has a hook registered twice.")
        elif not are_same(installation.registrations, record.table_at(folder)):
            self._report(f"The registrations in {installation.place} were edited or removed since the deploy.")

    def _row(self, name: str, filename: str) -> Row:
        registered = bool(self.installation.registrations_of(filename))
        in_repository = self.reference.hooks if self.reference else {}
        header = self.headers.get(name) or in_repository.get(name)
        differing = {*self.outdated, *self.copy.missing, *(self.copy.edited if self.copy.record else ())}
        differing -= {*self.scripts.values(), *(hook.filename for hook in in_repository.values())} - {filename}
        matches = self.folder.is_dir() and name in self.scripts and not differing
        error = self.layout.marks / f"{name}.error"
        return Row(
            set=self.layout.name,
            scope=self.layout.scope,
            route=self.installation.route,
            hook=name,
            registered=registered,
            left_out=not self.choice.takes(name),
            trial=table(read_json(self.folder / "policy.json"), "hooks", name).get("trial") is True,
            matches=None if matches and self.reference is None else matches,
            live=self._is_live(name, filename, header) if registered else False,
            leaves_marks=header is None or header.uses_hooklib,
            last_fired=_time_of(self.layout.marks / f"{name}.fired"),
            last_error=error.read_text("utf-8", "replace").strip() if error.is_file() else None,
            last_error_at=_time_of(error),
        )

    def _is_live(self, name: str, filename: str, header: Hook | None) -> bool | None:
        for argv in map(self.installation.argv, self.installation.registrations_of(filename)):
            if not shutil.which(program := argv[0]):
                fix = "" if "/" in program else f"Install {program}, or put it on the PATH."
                self._report(f"The interpreter {program} is missing, so the hooks that it runs do nothing.", fix)
                return False
            if lost := [word for word in argv if Path(word).name == filename and not os.path.isfile(word)]:
                if self.folder.is_dir():
                    self._report(f"The script {lost[0]} is missing, which can block every call that it guards.")
                return False
        problem = probe(self.installation, header) if header else None
        # A lost module explains the failure, and is reported already.
        if problem and not self.copy.missing:
            fix = f"Run `hookbook test {name}`, and mend the hook if that fails too. {self._redeploy()}"
            self._report(f"{name} in {self.installation.place} is not live: {problem}", fix)
        if problem or self.stopped:
            return False
        return None if problem is None else True


def _time_of(mark: Path) -> datetime | None:
    return datetime.fromtimestamp(int(mark.stat().st_mtime), UTC) if mark.is_file() else None


def _doubles(checks: list[_Check], foreign: list[Installation]) -> Iterator[Problem]:
    pairs = [(one, other.installation) for one, other in combinations(checks, 2)]
    for check, other in [*pairs, *((check, other) for check in checks for other in foreign)]:
        one = check.installation
        scripts = {name: file for name, file in check.scripts.items() if one.enabled and one.registrations_of(file)}
        if hooks := repeated(one.layout.name, scripts, other, check.headers.values()):
            cause = f"Registered twice, in {one.place} and in {other.place}, and so run twice: {first_few(hooks)}."
            keep = f"To keep the first, {other.removal}"
            yield Problem(cause, f"{keep}; to keep the second, {one.removal}." if other.layout.name else f"{keep}.")
