import sys
from unittest import mock

import pytest

from hookbook.catalog.load import load_hooks
from hookbook.clients import process
from hookbook.evidence.asking import Asker
from hookbook.evidence.calls import call_each
from hookbook.evidence.expectations import unmet
from hookbook.evidence.hook_set import HookSet
from hookbook.evidence.runner import run_examples
from hookbook.staging.copy import compile_bytecode, temporary_copy
from support.repos import GUARD, NO_EXAMPLES, PROJECT_ROOT, Repo

CALLS = 'instead = ["a", { command = "b", files = { "~/mark" = "M", "here" = "H" } }, "c", "d"]'
PRELUDE = """\
import json, os, sys
sys.path.insert(0, os.path.dirname(__file__) + "/lib")
command = json.load(sys.stdin)["tool_input"]["command"]
def say(*words):
    print(command, *words, file=sys.stderr)
    sys.exit(2)
"""


@pytest.fixture
def starts():
    """Counts the processes that are started for hooks."""
    with mock.patch.object(process, "_watch", wraps=process._watch) as watch:
        yield watch


def both_ways(catalog, examples, starts):
    """The answers of separate processes, those of the asker, and how many processes the asker started."""
    with temporary_copy(catalog) as folder:
        compile_bytecode(folder, sys.executable)
        hooks, asker = HookSet(catalog.deployable_hooks, sys.executable, folder), Asker(folder)
        planned = [(example, "deployed", hooks.firing(example.call)) for example in examples]
        asker.ask_in_batches(planned)
        together = [answer for question in planned for answer in asker.ask(*question)]
        started = starts.call_count
        apart = [call_each([each], example, probe, folder)[0] for example, probe, asked in planned for each in asked]
    return apart, together, started


@pytest.mark.traces("REQ-015-124", "REQ-015-125")
@pytest.mark.parametrize(
    "body",
    [
        "say(os.getcwd(), sorted(os.environ), os.environ['HOME'], os.environ['CLAUDE_PROJECT_DIR'], sys.argv[1:])",
        "say([open(p).read() for p in ('here', os.path.expanduser('~/mark')) if os.path.exists(p)])",
        "SEEN = globals().get('SEEN', []) + [command]\nsay(SEEN, __name__, len(sys.path))",
        "import shared\nsay(shared.remember(command), shared.HAS_MARK)",
        "if command == 'b':\n    say()\nprint('{' if command == 'c' else '')\nsys.exit(command == 'd')",
        "os.close(0)\nos.write(2, b'\\xff')\nsay()",
    ],
    ids=["surroundings", "files", "own state", "a module's state", "exits", "descriptors"],
)
def test_one_process_answers_as_many_would(tmp_path, starts, body):
    shared = (
        "import os\nHAS_MARK, SEEN = os.path.exists('here'), []\ndef remember(x):\n    SEEN.append(x)\n    return SEEN"
    )
    repo = Repo(tmp_path).write("hooks/lib/shared.py", shared)
    catalog = repo.hook("h.py", 'files = ["lib"]\n' + NO_EXAMPLES + CALLS, PRELUDE + body).catalog()
    apart, together, started = both_ways(catalog, catalog.rules[0].examples, starts)
    assert together == apart
    assert started == 1


@pytest.mark.traces("REQ-015-125")
@pytest.mark.parametrize(
    "body",
    [
        "seen = os.path.exists('log')\ntry:\n    open('log', 'a')\nexcept BaseException:\n    pass\nsay(seen)",
        "import subprocess\nsubprocess.run(['sh', '-c', 'echo x >> log'])\nsay(open('log').read())",
        "json.calls = getattr(json, 'calls', 0) + 1\nsay(json.calls)",
        "import atexit\natexit.register(print, 'at the end', file=sys.stderr)\nsay()",
        "if command == 'b':\n    os._exit(2)\nsay()",
        "if command == 'b':\n    sys.exit('a message')\nsay()",
        "if command == 'b':\n    1 / 0\nsay()",
        "while command == 'b':\n    print('x' * 10000)\nsay()",
    ],
    ids=["writes", "starts a program", "patches a module", "atexit", "_exit", "exit text", "crashes", "floods"],
)
def test_what_one_process_cannot_imitate_gets_its_own(tmp_path, starts, body):
    catalog = Repo(tmp_path).hook("h.py", NO_EXAMPLES + CALLS, PRELUDE + body).catalog()
    apart, together, _ = both_ways(catalog, catalog.rules[0].examples[:3], starts)
    assert together == apart


@pytest.mark.traces("REQ-015-125")
def test_a_hook_that_hangs_on_one_call_is_stopped_on_that_one(tmp_path):
    body = PRELUDE + "import time\ntime.sleep(60 if command == 'b' else 0)"
    catalog = Repo(tmp_path).hook("h.py", NO_EXAMPLES.replace("= 10", "= 1") + CALLS, body).catalog()
    problems = [result.problem for result in run_examples(catalog)]
    assert problems == ["", "h gave no answer within 1 s and was stopped", "", ""]


@pytest.mark.traces("REQ-015-124", "REQ-015-125")
def test_a_setting_that_a_hook_changes_in_place_is_new_at_each_call(tmp_path, starts):
    body = GUARD.replace("    if (event", "    settings['seen'].append(1)\n    if len(settings['seen']) > 1 or (event")
    header = NO_EXAMPLES + CALLS + '\n[settings.seen]\nsummary = "x"\ndefault = []'
    catalog = Repo(tmp_path).hook("guard.py", header, body).hooklib().catalog()
    apart, together, started = both_ways(catalog, catalog.rules[0].examples, starts)
    assert together == apart
    assert started == 1


@pytest.mark.traces("REQ-015-124", "REQ-015-125")
def test_the_shipped_hooks_meet_their_examples_in_one_process_each(starts):
    """Their examples also run as processes, and must give the same there."""
    catalog = load_hooks(PROJECT_ROOT)
    # The formatter starts a program.
    cases = [(r, e) for r in catalog.rules for e in r.examples if r.hook != "format_on_write" and e.kind != "instead"]
    with temporary_copy(catalog) as folder:
        hooks, asker = HookSet(catalog.deployable_hooks, sys.executable, folder), Asker(folder)
        own = [(r, e, [each for each in hooks.firing(e.call) if each[0].name == r.hook]) for r, e in cases]
        asker.ask_in_batches((example, "defaults", asked) for _, example, asked in own)
        problems = [unmet(r, e, answer) for r, e, asked in own for answer in asker.ask(e, "defaults", asked)]
    assert set(problems) == {""}
    assert starts.call_count <= sum(len(hook.on) for hook in catalog.deployable_hooks)


@pytest.mark.traces("REQ-015-001", "REQ-015-124")
def test_each_hook_is_started_for_its_own_examples_and_once_for_all_advice(tmp_path, starts):
    repo = Repo(tmp_path)
    for name in "abcd":
        repo.hook(f"{name}.py", NO_EXAMPLES + f'passes = ["x", "y"]\ninstead = ["use {name}"]', "")
    run_examples(repo.catalog())
    assert starts.call_count == 4 * 2 + 4


@pytest.mark.traces("REQ-015-126")
def test_the_same_advice_is_put_to_a_hook_once(tmp_path, starts):
    repo = Repo(tmp_path)
    for name in "abc":
        repo.hook(f"{name}.sh", NO_EXAMPLES + 'instead = ["git rm x"]', "")
    run_examples(repo.catalog())
    assert starts.call_count == 3


@pytest.mark.traces("REQ-015-010")
def test_a_hook_does_not_find_what_another_left_on_the_same_advice(tmp_path):
    repo = Repo(tmp_path)
    for name in "ab":
        repo.hook(f"{name}.sh", NO_EXAMPLES + 'instead = ["x"]', "[ -e ~/left ] && exit 2\n: > ~/left")
    assert [result.outcome for result in run_examples(repo.catalog())] == ["passed", "passed"]
