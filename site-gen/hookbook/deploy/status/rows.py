"""The row of each hook in a deployed set, and what is wrong with that one hook."""

import os
import shutil
from functools import partial
from pathlib import Path

from hookbook import traces
from hookbook.catalog.launcher import LAUNCHER, launched_command
from hookbook.catalog.model import Hook
from hookbook.clients.claude_code.settings import table
from hookbook.deploy.layout import AUTHORIZER
from hookbook.deploy.status.client_probe import probe_in
from hookbook.deploy.status.deployed import DeployedSet
from hookbook.deploy.status.exceptions import PolicyHere
from hookbook.deploy.status.marks import RECENT_HOURS, Marks
from hookbook.deploy.status.model import Problem, Row
from hookbook.deploy.status.pauses import pauses_of
from hookbook.deploy.status.probe import Probed, deployed_team_hook, probe
from hookbook.deploy.status.reach import Reach


class HookRows:
    """Runs each hook of the set. `path` is the PATH that the client's settings give the hooks, if any."""

    def __init__(self, deployed: DeployedSet, policy: PolicyHere, reach: Reach, path: str | None) -> None:
        self._policy = policy
        self._set, self._reach, self._path = deployed, reach, path
        self._in_repository = deployed.reference.hooks if deployed.reference else {}
        edited = deployed.copy.edited if deployed.copy.record else ()
        self._differing = {*deployed.outdated, *deployed.copy.missing, *edited}
        scripts = {*deployed.scripts.values(), *(hook.filename for hook in self._in_repository.values())}
        self._shared_files_differ = not self._differing <= scripts
        offered = {hook.name: hook.filename for hook in deployed.offered}
        names = {**({} if deployed.layout.name == AUTHORIZER else offered), **deployed.scripts}
        self._pauses = pauses_of(deployed.folder)
        self.problems: list[Problem] = []
        self.rows = [self._row(name, filename) for name, filename in sorted(names.items())]

    @traces(spec="030", story="US-006", reqs=["REQ-030-014", "REQ-030-172"])
    def _row(self, name: str, filename: str) -> Row:
        deployed, layout = self._set, self._set.layout
        header = deployed.headers.get(name) or self._in_repository.get(name)
        registered = bool(deployed.installation.registrations_of(filename, header))
        differs = self._shared_files_differ or filename in self._differing
        matches = deployed.folder.is_dir() and name in deployed.scripts and not differs
        probed = self._probe(name, header) if registered and self._can_start(filename) else None
        works = probed is not None and not probed.problem and self._reach.loads
        marks = Marks(deployed.marks, name)
        if registered and marks.has_recent_error(deployed.folder / filename):
            self._report_error(marks)
        here = self._policy.entry_of(name)
        return Row(
            set=layout.name,
            scope=layout.scope,
            route=deployed.installation.route,
            hook=name,
            registered=registered,
            left_out=not deployed.choice.takes(name),
            trial=here.get("trial") is True,
            off_here=self._policy.status_of(name) == "off",
            paused_until=self._pauses.get(name),
            paused_rules={
                key.partition("/")[2]: end for key, end in self._pauses.items() if key.startswith(f"{name}/")
            },
            matches=None if matches and deployed.reference is None else matches,
            live=None if works and probed and not probed.seen_at_work else works,
            untried=probed.untried if probed else "",
            loaded=self._reach.answer if registered else None,
            overridden=dict(probed.overridden) if probed else {},
            leaves_marks=header is None or header.obeys_policy or layout.client is not None,
            last_fired=marks.fired_at,
            last_error=marks.error,
            last_error_at=marks.error_at,
        )

    def _can_start(self, filename: str) -> bool:
        installation = self._set.installation
        commands = [installation.argv(each) for each in installation.registrations_of(filename)]
        for argv in (*commands, *map(launched_command, commands)):
            if not shutil.which(program := argv[0], path=self._path):
                where = "the PATH" if self._path is None else "the PATH that the settings give in `env`"
                fix = self._set.redeploy if "/" in program else f"Install {program}, or put it on {where}."
                cause = f"The interpreter {program} is missing, so the hooks that it runs do nothing."
                self.problems.append(Problem(cause, fix))
                return False
            scripts = [word for word in argv if "/" in word and Path(word).name in (filename, LAUNCHER)]
            if lost := [script for script in scripts if not os.path.isfile(script)]:
                if self._set.folder.is_dir():
                    cause = f"The script {lost[0]} is missing, which can block every call that it guards."
                    self.problems.append(Problem(cause, self._set.redeploy))
                return False
        return True

    def _probe(self, name: str, header: Hook | None) -> Probed:
        deployed = self._set
        if "team_rules" in (entry := table(deployed.policy, "hooks", name)):
            header = deployed_team_hook(deployed.folder, deployed.headers, entry)
            if header is None:
                return Probed(untried="its examples stand in the policy that was deployed, which is not at hand")
        run = partial(probe_in, deployed.client) if deployed.client else probe
        here = self._policy
        probed = run(deployed.installation, here.placed(header), here.entry_of(name)) if header else Probed()
        # A lost module explains the failure, and is reported already.
        if probed.problem and not deployed.copy.missing:
            fix = f"Run `hookbook test {name}`, and mend the hook or the policy if that fails too. {deployed.redeploy}"
            self.problems.append(Problem(f"{name} in {deployed.installation.place} is not live: {probed.problem}", fix))
        return probed

    def _report_error(self, marks: Marks) -> None:
        cause = (
            f"{marks.hook} had an internal error in the last {RECENT_HOURS} hours, "
            f"so it could not judge a call: {marks.error}."
        )
        fix = f"Mend the hook and deploy it again. To dismiss the error, delete {marks.error_file}."
        self.problems.append(Problem(cause, fix))
