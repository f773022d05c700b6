"""The exceptions of a deployed policy that hold for a session which starts in one folder."""

from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from hookbook import HookbookError, traces
from hookbook.catalog.in_force import exceptions_in_force, overridden_status
from hookbook.catalog.model import Hook
from hookbook.clients.claude_code.settings import Json, table
from hookbook.deploy.status.deployed import DeployedSet
from hookbook.worker import Worker


class PolicyHere:
    def __init__(self, deployed: DeployedSet, start: Path) -> None:
        overrides, applying = deployed.policy.get("overrides", []), []
        if overrides:
            # A hooklib that cannot answer fails its examples too, and is reported for that.
            with suppress(HookbookError), closing(Worker(deployed.folder)) as worker:
                applying = worker.ask("overrides", project=str(start))
        self._policy, self._applying = deployed.policy, applying
        self._indices = [index for index, applies in enumerate(applying) if applies]
        self._overrides = [overrides[index] for index in self._indices]
        self.sentences = list(exceptions_in_force(deployed.policy, applying))

    def status_of(self, hook: str) -> str:
        """The status that an override gives the hook; empty if none does."""
        return overridden_status(self._policy, self._applying, hook)

    def entry_of(self, hook: str) -> Json:
        """The hook's entry in the policy, with each setting and verdict that is changed here, and its status here."""
        entry = table(self._policy, "hooks", hook)
        entries = [entry, *(table(override, "hooks", hook) for override in self._overrides)]
        changed = {
            key: dict(pair for each in entries for pair in table(each, key).items()) for key in ("settings", "verdicts")
        }
        status = self.status_of(hook)
        return entry | changed | ({"trial": status == "trial", "off": status == "off"} if status else {})

    @traces(spec="055", story="US-012", reqs=["REQ-055-603"])
    def placed(self, hook: Hook) -> Hook:
        """With its examples set to run under the overrides that hold here."""
        rules = (replace(r, examples=tuple(each.under(*self._indices) for each in r.examples)) for r in hook.rules)
        return replace(hook, rules=tuple(rules))
