"""For a hook's page: which other clients run the hook, and what its examples showed in their dialects."""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hookbook import traces
from hookbook.catalog.model import Catalog, Hook
from hookbook.catalog.other_clients import for_client, gaps, knows, runs_in
from hookbook.clients.client import Client
from hookbook.clients.known import OTHER_CLIENTS
from hookbook.evidence.dialects import Comparison, compare_all, is_comparable
from hookbook.evidence.results import Result
from hookbook.staging.copy import FEW_EXAMPLES, compile_bytecode, temporary_copy
from hookbook.text import count

Dialects = dict[str, dict[str, Comparison]]  # by the example's id, and then by the client's name

_OUTCOMES = {"same": "the same", "differs": "different", "failed": "failed", "absent": "no such call"}


class Showing(NamedTuple):
    client: str
    runs: str  # a word or two
    examples: str
    differences: list[str]
    failed: list[str]  # the labels of examples


def ask_in_dialects(catalog: Catalog, results: Sequence[Result]) -> Dialects:
    """Run the examples of these results again, for each client that the repository's hooklib knows."""
    clients, found = _known(catalog), defaultdict[str, dict[str, Comparison]](dict)
    if clients and any(map(is_comparable, results)):
        catalog = for_client(catalog, clients[0])
        with temporary_copy(catalog) as folder:
            if sum(map(is_comparable, results)) > FEW_EXAMPLES:
                compile_bytecode(folder, sys.executable)
            for client in clients:
                for each in compare_all(client, catalog, folder, results):
                    found[each.example.id][client.name] = each
    return dict(found)


@traces(spec="080", story="US-494", reqs=["REQ-080-531"])
def showings(catalog: Catalog, hook: Hook, dialects: Dialects) -> list[Showing]:
    asked = [dialects.get(example.id, {}) for rule in catalog.rules_of(hook) for example in rule.examples]
    return [_showing(each, hook, [by[each.name] for by in asked if each.name in by]) for each in _known(catalog)]


def _known(catalog: Catalog) -> list[Client]:
    return [client for client in OTHER_CLIENTS.values() if knows(catalog, client)]


def _showing(client: Client, hook: Hook, compared: list[Comparison]) -> Showing:
    lost = list(gaps(client, hook))
    if not runs_in(client, hook):
        return Showing(client.title, "No", "", lost, [])
    outcomes = Counter[str](each.outcome for each in compared)
    tally = ", ".join(f"{outcomes[outcome]} {words}" for outcome, words in _OUTCOMES.items() if outcomes[outcome])
    remarks = Counter(each.remark for each in compared if each.outcome == "differs")
    differences = [f"{remark} ({count(number, 'example')})" for remark, number in remarks.items()]
    runs = "Not correctly" if outcomes["failed"] else "Yes" if outcomes["same"] + outcomes["differs"] else "Not shown"
    failed = [each.example.label for each in compared if each.outcome == "failed"]
    return Showing(client.title, runs, tally, [*differences, *lost], failed)
