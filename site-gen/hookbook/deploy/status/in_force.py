"""The deployed sets that a session would run, each as a catalog, for `explain` and `replay` outside a repository."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hookbook import HookbookError, traces
from hookbook.catalog.load import Source, load_hooks
from hookbook.catalog.model import POLICY_PATH, Catalog, Config, Hook, Location, Rule, Trigger
from hookbook.catalog.team_hook import TEAM_HOOK, team_hook
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.loading import settings_files
from hookbook.clients.claude_code.settings import Json, read_json, table
from hookbook.deploy.layout import AUTHORIZER_HOOK, locate
from hookbook.deploy.status.pauses import pauses_of
from hookbook.deploy.status.reach import obstacles_to
from hookbook.deploy.status.revisions import origin_of_installed, repository_of
from hookbook.deploy.status.survey import Installation, survey
from hookbook.deploy.store.record import read_record
from hookbook.shipped import SHIPPED
from hookbook.staging.workspace import temporary_folder

_AGAIN = "see `hookbook status`, or name a repository with --root"


class SetInForce(NamedTuple):
    catalog: Catalog
    description: str  # which set it is, and whatever else a reader of its answers has to know
    is_shipped: bool
    repository: Path | None  # that it was deployed from, if that is still there


@traces(spec="060", story="US-013", reqs=["REQ-060-282", "REQ-060-283"])
@contextmanager
def sets_in_force(start: Path, *, right_now: bool) -> Iterator[list[SetInForce]]:
    """Those of a session that starts in `start`. With `right_now`, their pauses count, and their documents are read."""
    layout = replace(locate(SHIPPED), project=start)
    found = [each for each in survey(layout) if each.layout.name and each.enabled and each.registrations]
    files = settings_files(layout)
    loading = [each for each in found if not obstacles_to(each, files, start)]
    with ExitStack() as stack:
        sets = []
        for each in loading or found:
            one = _read(each, stack.enter_context(temporary_folder()), right_now=right_now)
            off = "" if loading else "; a session here does not load it, see `hookbook status`"
            sets.append(one._replace(description=one.description + off))
        yield sets


def _read(installation: Installation, root: Path, *, right_now: bool) -> SetInForce:
    folder, layout = installation.folder, installation.layout
    policy = read_json(folder / "policy.json") if folder else {}
    if folder is None or not policy:
        raise HookbookError(f"{installation.place} registers {layout.name}, whose files are missing; {_AGAIN}")
    (root / "hooks").symlink_to(folder)
    catalog = load_hooks(root, Config(layout.name))
    if unread := [finding for finding in catalog.findings if finding.is_fatal]:
        raise HookbookError(f"{folder} is damaged ({unread[0]}); {_AGAIN}")
    rules = tuple(_team_rules(policy))
    headers = {**catalog.hooks, **({TEAM_HOOK: team_hook(rules)} if any(r.hook == TEAM_HOOK for r in rules) else {})}
    hooks = {name: hook for name, header in headers.items() if (hook := _as_registered(header, installation)).on}
    origin, record = origin_of_installed(installation), read_record(folder)
    paused = sorted(pauses_of(folder)) if right_now else []
    catalog = replace(
        catalog, hooks=hooks, team_rules=rules, findings=(), deployed_policy=json.dumps({**policy, "paused": paused})
    )
    is_shipped, repository = bool(record and record.shipped), repository_of(origin)
    if right_now and (is_shipped or repository):
        documents = Source.at(repository, with_documents=True).catalog
        catalog = replace(catalog, requirements=documents.requirements, rulings=documents.rulings)
    description = f"{layout.name}, as deployed in {layout.scope} scope ({folder})"
    if origin.commit:
        description += f", from commit {origin.commit[:12]}{' with uncommitted changes' * origin.uncommitted}"
    return SetInForce(
        catalog, description + (f"; paused: {', '.join(paused)}" if paused else ""), is_shipped, repository
    )


def _team_rules(policy: Json) -> Iterator[Rule]:
    """As far as the compiled policy tells of them. It has no examples, and no lines."""
    hosts = {AUTHORIZER_HOOK: policy.get("rules"), TEAM_HOOK: table(policy, "hooks", TEAM_HOOK).get("team_rules")}
    for hook, rules in hosts.items():
        for rule in map(table, rules if isinstance(rules, list) else ()):
            place = Location(POLICY_PATH, 1)
            yield Rule(
                hook,
                str(rule.get("id")),
                "",
                bool(rule.get("trial")),
                (),
                (),
                place,
                (place,),
                verdict=str(rule.get("verdict")),
            )


def _as_registered(header: Hook, installation: Installation) -> Hook:
    """With the events and matchers that the client has for it, which someone may have edited."""
    registered = installation.registrations_of(header.filename, header)
    return replace(header, on=tuple(_trigger(header, each) for each in registered))


def _trigger(header: Hook, registration: Registration) -> Trigger:
    words = tuple(registration.handler.get("args", ()))
    args = max((on.args for on in header.on if words[len(words) - len(on.args) :] == on.args), key=len, default=())
    fields = {key: value for key, value in registration.handler.items() if key in ("if", "onFailure")}
    event, matcher, timeout = registration.event, registration.matcher, registration.timeout
    return Trigger(event, matcher, timeout, args, registration.is_async, header.location, fields)
