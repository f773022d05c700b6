"""A deployed set, compared with its record and with the repository that it came from."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.launcher import launched_command
from hookbook.catalog.load import Source
from hookbook.catalog.model import Catalog, Hook
from hookbook.catalog.other_clients import for_client, knows
from hookbook.clients.claude_code.hooks_table import are_same, read_table, write_table
from hookbook.clients.claude_code.places import PLUGIN_ROOT, Scope
from hookbook.clients.claude_code.settings import read_json
from hookbook.clients.client import Client
from hookbook.clients.known import OTHER_CLIENTS
from hookbook.deploy.layout import AUTHORIZER, Route, spare_folder
from hookbook.deploy.status.model import Problem
from hookbook.deploy.status.probe import deployed_hooks
from hookbook.deploy.status.survey import Installation
from hookbook.deploy.store.bundle import chosen_hooks
from hookbook.deploy.store.record import Choice, Record, digest, file_digest, inspect_copy
from hookbook.shipped import SHIPPED
from hookbook.staging.copy import working_files
from hookbook.text import first_few


class DeployedSet:
    def __init__(self, installation: Installation, source: Source, client: Client | None = None) -> None:
        """`client` is the one that is to run the set, unless that is Claude Code."""
        self.client = client
        self.installation, self.source, self.layout = installation, source, installation.layout
        self.folder = installation.folder or self.layout.plugin_folder
        self.copy = inspect_copy(self.folder, self.layout.name)
        self.reference = _reference(source, self.layout.name, self.copy.record)
        if self.reference and self.layout.client and knows(self.reference, self.layout.client):
            self.reference = for_client(self.reference, self.layout.client)
        self.choice = self.copy.record.choice if self.copy.record else Choice()
        self.headers = deployed_hooks(self.folder, self.layout.name)
        self.policy = read_json(self.folder / "policy.json")
        commands = (launched_command(installation.argv(each)) for each in installation.registrations)
        self._registered = [Path(word) for command in commands for word in command]
        self.scripts = self._scripts()
        self.outdated = self._outdated()

    @property
    def offered(self) -> list[Hook]:
        """The repository's hooks that could be deployed here."""
        return chosen_hooks(self.reference, Choice(), self.layout.client) if self.reference else []

    @property
    def marks(self) -> Path:
        """A hook leaves its marks with the client that called it, in whichever settings that found it."""
        return (replace(self.layout, config=self.client.home()) if self.client else self.layout).marks

    def _scripts(self) -> dict[str, str]:
        """The file of each hook that is meant to be deployed here."""
        if self.copy.record:
            return self.copy.record.hooks
        return {path.stem: path.name for path in self._registered if path.parent.name == self.folder.name}

    def _outdated(self) -> list[str]:
        if self.reference is None or not self.folder.is_dir():
            return []
        hooks = chosen_hooks(self.reference, self.choice, self.layout.client)
        wanted = {path: digest(content) for path, content in working_files(self.reference, hooks).items()}
        record = self.copy.record
        deployed = record.files if record else {path: file_digest(self.folder / path) for path in wanted}
        dropped = set(self.scripts.values()) - wanted.keys()
        return sorted(dropped | {path for path in wanted if deployed.get(path) != wanted[path]})

    @property
    def redeploy(self) -> str:
        """How to get a fresh copy, as a sentence."""
        if (plugin := self.installation.plugin) and not self.installation.is_deployed:
            market = plugin.id.partition("@")[2]
            verb = "update" if self.installation.folder else "install"
            return f"Run `claude plugin marketplace update {market}`, then `claude plugin {verb} {plugin.id}`."
        if self.reference and not self.reference.deployable_hooks:
            return f"No hook of the repository is active or on trial, so {self.installation.removal}."
        name, source, elsewhere = self.layout.name, self.source, self.installation.elsewhere
        command = self.layout.command("deploy", self.installation.route)
        if self.layout.scope is Scope.managed:
            return f"Run `{command}` in the repository of {name}, and have an administrator distribute those files."
        if name == AUTHORIZER:
            return f"Run `{command}`{elsewhere}."
        # A deploy acts on the repository that it is run in, or else on the shipped hooks.
        command += " --force" if self.copy.edited else ""
        shipped = self.copy.record.shipped if self.copy.record else source.shipped and name == SHIPPED
        if shipped:
            return f"Run `{command}`{elsewhere or ('' if source.shipped else ' outside a hook repository')}."
        if name == source.catalog.name and not source.shipped:
            return f"Run `{command}{source.root_option}`{elsewhere}."
        return f"Run `{command} --root DIR`{elsewhere}, where DIR is the repository of {name}."

    @traces(spec="030", story="US-006", reqs=["REQ-030-015"])
    def problems(self, *, loads: bool) -> list[Problem]:
        # A file that cannot be read shows no registrations, and is reported already.
        is_readable = loads or bool(self.installation.registrations)
        causes = [*self._copy_faults(), *(self._registration_faults() if is_readable else ())]
        return [Problem(cause, self.redeploy) for cause in causes]

    def _copy_faults(self) -> Iterator[str]:
        if not self.folder.is_dir():
            yield f"{self.installation.place} names hooks whose folder is missing: {self.folder}."
        elif self.copy.record and self.copy.edited:
            yield f"{self.folder} was edited by hand: {first_few(self.copy.edited)}."
        elif self.installation.is_deployed and not self.copy.record:
            yield f"{self.folder} has lost its record, so it may have been edited."
        if lost := [path for path in self.copy.missing if path not in self.scripts.values()]:
            yield f"Files are missing from {self.folder}: {first_few(lost)}."
        if self.outdated:
            yield f"{self.folder} is outdated: the repository differs in {first_few(self.outdated)}."

    def _registration_faults(self) -> Iterator[str]:
        installation, record = self.installation, self.copy.record
        if record is None:
            return
        folder = PLUGIN_ROOT if installation.route is Route.plugin else self.layout.registered(self.folder)
        recorded = write_table(map(self.layout.unspelt, read_table(record.table_at(folder))))
        if any(path.is_relative_to(spare_folder(self.folder)) for path in self._registered):
            yield f"A deploy to {self.folder} was interrupted."
        elif len({each.key for each in installation.registrations}) < len(installation.registrations):
            yield f"{installation.place} has a hook registered twice."
        elif not are_same(installation.registrations, recorded):
            yield f"The registrations in {installation.place} were edited or removed since the deploy."
        elif misreaders := self._misreaders():
            yield f"{misreaders} misreads the entries that an older hookbook wrote in {installation.place}."

    @traces(spec="080", story="US-492", reqs=["REQ-080-514"])
    def _misreaders(self) -> str:
        """The clients on this machine that read these entries, and would drop their `args`."""
        is_exposed = self.installation.route is Route.settings and self.layout.is_shared and not self.layout.client
        if not (is_exposed and any("args" in each.handler for each in self.installation.entries)):
            return ""
        readers = (each for each in OTHER_CLIENTS.values() if each.reads_claude_settings)
        return ", ".join(each.title for each in readers if each is self.client or each.home().is_dir())


def _reference(source: Source, name: str, record: Record | None) -> Catalog | None:
    """The hooks that the set `name` should match, if they are at hand."""
    if name == AUTHORIZER:
        return Source.at(None, AUTHORIZER).catalog
    comparable = name == source.catalog.name and (not source.shipped or (record and record.shipped))
    return source.catalog if comparable and not source.catalog.findings else None
