"""The exceptions of a deployed policy that hold for a session which starts in one folder."""

from contextlib import closing, suppress
from pathlib import Path

from hookbook import HookbookError
from hookbook.catalog.in_force import exceptions_in_force
from hookbook.clients.claude_code.settings import table
from hookbook.deploy.status.deployed import DeployedSet
from hookbook.worker import Worker


class PolicyHere:
    def __init__(self, deployed: DeployedSet, start: Path) -> None:
        overrides, applying = deployed.policy.get("overrides", []), []
        if overrides:
            # A hooklib that cannot answer fails its examples too, and is reported for that.
            with suppress(HookbookError), closing(Worker(deployed.folder)) as worker:
                applying = worker.ask("overrides", project=str(start))
        self._overrides = [override for override, applies in zip(overrides, applying, strict=False) if applies]
        self.sentences = list(exceptions_in_force(deployed.policy, applying))

    def status_of(self, hook: str) -> str:
        """The status that an override gives the hook; empty if none does."""
        statuses = (table(override, "hooks", hook).get("status", "") for override in reversed(self._overrides))
        return next(filter(None, statuses), "")
