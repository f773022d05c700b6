"""What running the hooks showed, and which of it still holds after an edit (RUL-089).

Each result is kept with a digest of all that it depends on. It is used again only under the same digest.
"""

import hashlib
import json
import os
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from hookbook import traces
from hookbook.catalog.header import find_header, without_header
from hookbook.catalog.model import ANSWERED, Catalog, Claim, Example, Hook, Location, Rule
from hookbook.catalog.team_rules import AUTHORIZER
from hookbook.evidence.results import Result
from hookbook.evidence.runner import Progress, run_examples
from hookbook.site.clients import Dialects, ask_in_dialects
from hookbook.staging.copy import working_files
from hookbook.worker import known_programs

# The fields of a hook, rule, setting or example that are only shown. Any other, a new one too, may change a result.
_SHOWN_ONLY = frozenset(
    "summary docstring owners rulings related lists_programs adopted_from traces why implemented_at".split()
)
_PUT_TO_THE_WHOLE_SET = ("instead", "expect", "rewrites")  # kinds of example
_ASKS_OTHER_HOOKS = re.compile(r"\b(rewrite|only_runs)\b(?!-)|policy\.json")  # not a rule like `rewrite-history`
_MAY_NAME_A_MODULE = re.compile(r"""(?m)^.*\bimport\b.*|[/'"][\w-]+""")  # which is named without its ending


class Observed(Struct, frozen=True):
    results: dict[str, Result]  # by the example's id
    programs: list[dict[str, Any]]
    grounds: dict[str, str] = {}  # for each result, the digest under which it holds
    library: str = ""  # the digest under which `programs` holds
    dialects: Dialects = {}
    translator: str = ""  # the digest of hooklib, under which `dialects` holds beside its result's own grounds


@traces(spec="040", story="US-007", reqs=["REQ-040-002"])
@traces(spec="041", story="US-363", reqs=["REQ-041-391", "REQ-041-392"])
def observe(catalog: Catalog, progress: Progress | None = None, earlier: Observed | None = None) -> Observed:
    """Run the examples whose results from `earlier` no longer hold."""
    earlier, digests = earlier or Observed({}, []), _Digests(catalog)
    cases = {example.id: (claim, example) for claim in catalog.claims for example in claim.examples}
    results = {
        id: replace(result, example=cases[id][1])
        for id, result in earlier.results.items()
        if id in cases and earlier.grounds[id] == digests.of_result(*cases[id], result)
    }
    dialects = {id: each for id, each in earlier.dialects.items() if id in results}
    if earlier.translator != digests.of_library:
        dialects = {}
    if stale := cases.keys() - results.keys():
        ran = run_examples(catalog, progress=progress, only=stale)
        results |= {result.example.id: _anonymous(result, catalog.root) for result in ran}
    dialects |= ask_in_dialects(catalog, [result for id, result in results.items() if id not in dialects])
    library = digests.of_library if any(hook.lists_programs for hook in catalog.hooks.values()) else ""
    programs = earlier.programs if library == earlier.library else known_programs(catalog) if library else []
    grounds = {id: digests.of_result(*case, results[id]) for id, case in cases.items()}
    return Observed({id: results[id] for id in cases}, programs, grounds, library, dialects, digests.of_library)


def interpreters(hooks: Iterable[Hook]) -> list[str]:
    """The files of the programs that run these hooks."""
    names = {hook.runner[0] for hook in hooks if hook.runner} | {"sh" for hook in hooks if hook.handler}
    return [sys.executable, *(shutil.which(name) or name for name in sorted(names))]


class _Digests:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._hooks = catalog, {hook.name: hook for hook in catalog.deployable_hooks}
        files = working_files(catalog, catalog.deployable_hooks)
        self._everything = _digest(sorted(files.items()))
        policy = json.loads(files.pop("policy.json"))
        self._entries = policy.pop("hooks")
        self._policy = _digest(policy)  # what is not about one hook
        self._wrappers = [
            self._entries.get(AUTHORIZER, {}).get(table, {}).get("wrappers") for table in ("defaults", "settings")
        ]
        self._parts: dict[str, dict[str, bytes]] = defaultdict(dict)  # the files of each name at the top of hooks/
        for path, content in files.items():
            self._parts[path.partition("/")[0]][path] = content
        for hook in self._hooks.values():
            self._parts[hook.filename] = {hook.filename: _code(hook).encode()}
        self._stems = {name: name.lstrip(".").partition(".")[0] for name in self._parts}
        self._of_part, self._named_in = cache(self._digest_part), cache(self._names_in)
        self._of_hook, self._of_set = cache(self._digest_hook), cache(self._digest_set)
        self._claims = {id(claim): _digest(_essence(claim)) for claim in catalog.claims}
        self.of_library = _digest(self._of_part("hooklib"), _identity(sys.executable))

    def of_result(self, claim: Claim, example: Example, result: Result) -> str:
        if example.kind in _PUT_TO_THE_WHOLE_SET or not isinstance(claim, Rule):
            asked = self._of_set(tuple(self._hooks))
        else:
            asked = self._of_set((claim.hook, *sorted({rule.hook for rule in self._catalog.team_rules})))
        # A failure may have been a timeout, and its traceback has line numbers. So any edit of a hook tries it again.
        after_failure = self._everything if result.outcome == "failed" else ""
        return _digest(asked, _essence(example), self._claims[id(claim)], after_failure)

    def _digest_set(self, names: tuple[str, ...]) -> str:
        own = [self._hooks[name] for name in names if name in self._hooks]
        sees_all = any(_ASKS_OTHER_HOOKS.search(self._text(part)) for hook in own for part in self._reach(hook))
        return _digest(self._policy, [self._of_hook(name) for name in (self._hooks if sees_all else names)])

    def _digest_hook(self, name: str) -> str:
        if (hook := self._hooks.get(name)) is None:
            return ""
        rules = [_essence(rule) for rule in self._catalog.rules_of(hook)]
        # A message without `[hook/rule]` is known by what the examples expect.
        phrases = [] if hook.uses_hooklib else [(e.rule, e.expect) for r in hook.rules for e in r.examples if e.expect]
        parts = [self._of_part(part) for part in sorted(self._reach(hook))]
        programs = [_identity(program) for program in interpreters([hook])]
        # hooklib reads every hook's command through the authorizer's wrappers.
        policy = self._entries[name], self._wrappers if hook.uses_hooklib else None
        return _digest(_essence(replace(hook, source="", rules=())), rules, phrases, policy, parts, programs)

    def _reach(self, hook: Hook) -> set[str]:
        """Its own files, and any other that they name. All hooks lie in one folder, so one may use another's."""
        own = {hook.filename, *(file.partition("/")[0] for file in hook.files)}
        reach, waiting = set(), own | ({"hooklib"} if hook.obeys_policy else set())
        while waiting:
            reach |= waiting
            waiting = {named for part in waiting for named in self._named_in(part)} - reach
        return reach

    def _names_in(self, part: str) -> set[str]:
        text = self._text(part)
        words = set(re.findall(r"[\w-]+", " ".join(_MAY_NAME_A_MODULE.findall(text))))
        return {name for name, stem in self._stems.items() if name in text or stem in words}

    def _text(self, part: str) -> str:
        """hooklib names other hooks only for `_ASKS_OTHER_HOOKS`."""
        return "" if part == "hooklib" else b"\n".join(self._parts[part].values()).decode(errors="replace")

    def _digest_part(self, part: str) -> str:
        folder = self._catalog.root / "hooks"
        return _digest([(*file, os.access(folder / file[0], os.X_OK)) for file in self._parts[part].items()])


def _code(hook: Hook) -> str:
    """The script without its header, whose meaning is in the hook's fields."""
    if hook.handler:
        return json.dumps(hook.handler)
    if hook.uses_hooklib and (header := find_header(hook.source)):
        lines = hook.source.split("\n")
        return "\n".join(lines[: header.first_line - 1] + lines[header.last_line :])
    return without_header(hook.source)  # A shell's own errors name lines, so the lines keep their numbers.


def _essence(value: Any) -> Any:
    """A part of the catalog, without its places and what is only shown. Of its examples, only the kinds count."""
    if isinstance(value, Struct):
        fields = {key: each for key, each in asdict(value).items() if key not in _SHOWN_ONLY}
        if isinstance(value, Rule):
            fields["examples"] = [kind for kind in (*ANSWERED, "acts") if value.examples_of(kind)]
        return [_essence(each) for each in fields.values() if not isinstance(each, Location)]
    return [_essence(each) for each in value] if isinstance(value, tuple) else value


def _identity(program: str) -> object:
    try:
        details = os.stat(program)
    except OSError:
        return None
    return os.path.realpath(program), details.st_size, details.st_ctime_ns


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@traces(spec="040", story="US-007", reqs=["REQ-040-017"])
def _anonymous(result: Result, root: Path) -> Result:
    """A traceback, or a hook that prints its PATH, would put the builder's folders on the site."""
    for folder, shown in ((root, "."), (Path.home(), "~")):
        if folder.name:
            hide = partial(re.compile(rf"(?<![\w.-]){re.escape(str(folder))}(?![\w-])").sub, shown)
            result = result.edited(hide)
    return result
