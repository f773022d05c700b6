"""The launcher, through which a hook that is not built on hooklib obeys the team's policy (RUL-086)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from pathlib import Path

from hookbook import traces
from hookbook.catalog.model import LIBRARY, Finding, Hook, Rule

LAUNCHER = ".launch.py"  # in hooks/; the dot keeps it from being taken for a hook
_SOURCE = """\
# Written by `hookbook sync`. It starts the hooks that are not built on hooklib, where they need it.
import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

from hooklib.runtime.launcher import launch

launch()
"""


def may_be_launched(root: Path, hook: Hook) -> bool:
    """Whether it is started through the launcher: always, or where another client finds its entry (RUL-096)."""
    is_plain_script = not (hook.uses_hooklib or hook.handler)
    return hook.launcher or (is_plain_script and (root / LIBRARY / "runtime/translation.py").is_file())


def launcher_files(root: Path, hooks: Iterable[Hook]) -> dict[str, str]:
    """The launcher's script by its path from hooks/, if one of the hooks needs it."""
    return {LAUNCHER: _SOURCE} if any(may_be_launched(root, hook) for hook in hooks) else {}


@traces(spec="019", story="US-230", reqs=["REQ-019-251"])
def needs_launcher(root: Path, rules: Iterable[Rule]) -> bool:
    """Only the launcher can put a script's rewrite before the other hooks (RUL-074)."""
    return any(rule.examples_of("rewrites") for rule in rules) and (root / LIBRARY / "runtime/launcher.py").is_file()


def launcher_arguments(hook: Hook, runner: Sequence[str], folder: str) -> list[str]:
    """They hold one path, as those of any other hook do, and a deploy knows its own entries by that."""
    return [f"{folder}/{LAUNCHER}", hook.filename, *runner, "{}"]


def launched_command(argv: list[str]) -> list[str]:
    """What the launcher starts, if a registration's `argv` starts the launcher. Otherwise `argv` itself."""
    for index, word in enumerate(argv[:-2]):
        if Path(word).name == LAUNCHER and "{}" in argv[index + 2 :]:
            filename, *command = argv[index + 1 :]
            command[command.index("{}")] = str(Path(word).parent / filename)
            return [argv[0], *command[1:]] if command[0] == "python3" else command
    return argv


def phrases(hook: Hook) -> dict[str, list[str]]:
    """For each rule, what its examples expect. By that the launcher knows a message that has no `[hook/rule]`."""
    return {rule.id: sorted({example.expect for example in rule.examples if example.expect}) for rule in hook.rules}


@traces(spec="056", story="US-360", reqs=["REQ-056-363"])
def check_launcher(root: Path, hooks: Iterable[Hook]) -> Iterator[Finding]:
    for hook in (each for each in hooks if each.launcher and each.deployable):
        if hook.uses_hooklib:
            yield Finding(hook.location, "a hook that is built on hooklib needs no launcher; remove `launcher`")
        elif not (root / LIBRARY / "runtime/launcher.py").is_file():
            yield Finding(hook.location, f"{LIBRARY} has no launcher; run `hookbook upgrade` to get it")
        else:
            yield from _rules_alike(hook)


def _rules_alike(hook: Hook) -> Iterator[Finding]:
    expected = phrases(hook)
    for rule, other in permutations(hook.rules, 2):
        fits_both = any(piece in whole for piece in expected[rule.id] for whole in expected[other.id])
        if fits_both and not other.implemented_at:
            fix = f"give each an `expect` of its own, or start the message with [{other.name}]"
            yield Finding(other.location, f"the launcher cannot tell `{rule.id}` from `{other.id}`; {fix}")
