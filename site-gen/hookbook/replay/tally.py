"""What a replay adds up. Whatever grows with the transcripts is kept in a database that spills to a temporary file."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model import ANSWERED, Rule
from hookbook.evidence.hook_set import VERDICTS, Judgement
from hookbook.replay.calls import Call
from hookbook.replay.panel import Panel

MOST_FREQUENT = 10
# (before, after), with what lets more through first.
_ORDER_OF_CHANGES = [
    *(("deny", "allow"), ("ask", "allow"), ("passthrough", "allow")),
    *(("deny", "passthrough"), ("ask", "passthrough"), ("deny", "ask")),
    *(("allow", "deny"), ("passthrough", "deny"), ("ask", "deny")),
    *(("allow", "ask"), ("passthrough", "ask"), ("allow", "passthrough")),
]
_TABLES = """
    create table seen (digest blob primary key) without rowid;
    create table frequent (kind text, digest blob, text text, calls int, primary key (kind, digest));
    create table changes (rank int, rule text, digest blob, text text, source text, calls int,
                          primary key (rank, rule, digest));
"""


class Decision(Struct, frozen=True, omit_defaults=True):
    verdict: str
    rule: str | None  # `hook/rule`, or the hook alone if it names none
    reason: str
    rewritten: str | None = None  # what would run instead


class Row(Struct, frozen=True):
    """A judged call, with tokens masked."""

    source: str
    time: str
    tool: str
    call: str
    now: Decision
    before: Decision | None  # at the other revision


class Change(Struct, frozen=True):
    before: str
    after: str
    rule: str
    call: str
    source: str  # of its first occurrence
    calls: int


class Judged(Struct, frozen=True):
    row: Row
    judgement: Judgement
    call: Call
    failures: list[tuple[str, str]]  # each a hook, and what went wrong


class Tally:
    def __init__(self, panel: Panel) -> None:
        self.verdicts = dict.fromkeys(VERDICTS, 0)
        self.rules: Counter[tuple[str, str, bool]] = Counter()  # by name, verdict, and whether on trial
        self.failures: Counter[str] = Counter()  # by hook
        self.first_failure: dict[str, str] = {}
        self.changed: Counter[tuple[str, str]] = Counter()
        self.rewritten_differently = 0
        self._panel = panel
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)

    def close(self) -> None:
        self._database.close()

    @property
    def calls(self) -> int:
        return sum(self.verdicts.values())

    @traces(spec="060", story="US-013", reqs=["REQ-060-014"])
    def is_first(self, identity: str) -> bool:
        return self._database.execute("insert or ignore into seen values (?)", [_digest(identity)]).rowcount == 1

    @traces(spec="060", story="US-013", reqs=["REQ-060-006"])
    def add(self, judged: Judged) -> None:
        row = judged.row
        self.verdicts[row.now.verdict] += 1
        for opinion in judged.judgement.opinions:
            if opinion.verdict not in ("passthrough", "error"):
                self.rules[opinion.name, opinion.verdict, False] += 1
            for trial in opinion.trial:
                self.rules[f"{opinion.hook}/{trial['rule']}", trial["verdict"], True] += 1
        if judged.call.is_command and row.now.verdict == "passthrough":
            self._count("command", row.call.strip())
            self._count("reason", row.now.reason)
        if row.now.rewritten is not None:
            self._count("rewrite", f"{row.call.strip()} -> {row.now.rewritten}")
        if row.before and row.before.verdict != row.now.verdict:
            self._add_change(row, row.before)
        if row.before and row.before.rewritten != row.now.rewritten:
            self.rewritten_differently += 1
            self._count("changed rewrite", f"{row.call.strip()} -> {row.now.rewritten or '(no longer rewritten)'}")
        for hook, description in judged.failures:
            self.failures[hook] += 1
            self.first_failure.setdefault(hook, description)

    def _count(self, kind: str, text: str) -> None:
        if text:
            statement = "insert into frequent values (?, ?, ?, 1) on conflict do update set calls = calls + 1"
            self._database.execute(statement, [kind, _digest(text), _storable(text)])

    def _add_change(self, row: Row, before: Decision) -> None:
        change = (before.verdict, row.now.verdict)
        self.changed[change] += 1
        rule = row.now.rule or before.rule or ""
        self._database.execute(
            "insert into changes values (?, ?, ?, ?, ?, 1) on conflict do update set calls = calls + 1",
            [_ORDER_OF_CHANGES.index(change), rule, _digest(row.call), _storable(row.call), _storable(row.source)],
        )

    def most_frequent(self, kind: str) -> list[tuple[str, int]]:
        """A `command` that got no verdict, the `reason` for that, a `rewrite`, or a `changed rewrite`."""
        statement = "select text, calls from frequent where kind = ? order by calls desc, rowid limit ?"
        return self._database.execute(statement, [kind, MOST_FREQUENT]).fetchall()

    @traces(spec="060", story="US-013", reqs=["REQ-060-010"])
    def changes(self) -> Iterator[Change]:
        """The calls whose verdict differs, the newly approved first."""
        statement = "select rank, rule, text, source, calls from changes order by rank, rule, calls desc, rowid"
        for rank, rule, text, source, calls in self._database.execute(statement):
            before, after = _ORDER_OF_CHANGES[rank]
            yield Change(before, after, rule, text, source, calls)

    def never_fired(self) -> list[str]:
        fired = {name for name, _, _ in self.rules}
        asked = {hook.name for hook in self._panel.hooks if any(on.event == "PreToolUse" for on in hook.on)}
        rules = (rule for rule in self._panel.catalog.rules if rule.hook in asked and _can_speak(rule))
        return [rule.name for rule in rules if rule.name not in fired]


def _can_speak(rule: Rule) -> bool:
    return bool(rule.implemented_at or rule.examples_of(*ANSWERED)) and rule.team_verdict != "passthrough"


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
