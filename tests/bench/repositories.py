"""`check` and `build` on generated repositories."""

import json
import statistics
import time
from unittest import mock

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.structure.files import get_files

from bench.timing import HOOKBOOK, timed
from hookbook.clients.claude_code.answers import Answer
from hookbook.evidence.results import Result
from hookbook.site.commands import build_site, export_markdown
from hookbook.site.defaults import apply_defaults
from support.git import commit
from support.repos import HEADER, Repo
from support.sites import MKDOCS


def generate(root, hooks):
    """Ten hooks and fifty requirements to a spec."""
    repo = Repo(root).write("mkdocs.yml", MKDOCS).ruling("RUL-001")
    for spec in range(hooks // 10):
        ids = [f"REQ-{spec:03}-{number:03}" for number in range(50)]
        lines = "".join(f"- **{id}**: The guard MUST refuse `{id[4:]}` in every spelling.\n" for id in ids)
        repo.write(f"docs/specs/{spec:03}-guards.md", f"# Spec {spec}\n\n## US-{spec:03}: Safety\n\n{lines}")
        for number in range(10):
            repo.hook(f"guard_{spec}_{number}.py", HEADER.replace('["REQ-001-001"]', json.dumps(ids[number::10])))
    return repo.sync()


def measure_check(home, commands):
    medians = []
    for hooks in (200, 2000):
        root = generate(home / str(hooks), hooks).root
        medians.append(statistics.median(timed([HOOKBOOK, "check", "--root", root])[0] for _ in range(7)))
    yield f"200 hooks and 1,000 requirements: {medians[0]:.2f} s"
    yield f"ten times that: {medians[1] / medians[0]:.1f} times as long"


def measure_build(home, commands):
    repo = generate(home / "site", 200)
    commit(repo.root, "Add the hooks")
    with mock.patch.multiple("hookbook.site.observed", run_examples=_without_running, ask_in_dialects=lambda *_: {}):
        export_markdown(repo.root, repo.root / "build/docs", [])
        with_plugin = load_config(str(repo.root / "mkdocs.yml"))
        with_plugin.plugins.on_files(get_files(with_plugin.plugins.on_config(with_plugin)), config=with_plugin)
    # The same pages, navigation, theme and extensions, without the plugin.
    repo.write("build/mkdocs.yml", "site_name: Alone\ntheme: material\nplugins: [search]\n")

    def build_alone():
        plain = load_config(str(repo.root / "build/mkdocs.yml"))
        apply_defaults(plain)
        plain.nav = with_plugin.nav
        build(plain)

    # In turns, because a shared machine's speed drifts within a minute.
    with mock.patch.multiple("hookbook.site.observed", run_examples=_without_running, ask_in_dialects=lambda *_: {}):
        turns = [(_seconds(lambda: build_site(repo.root, [])), _seconds(build_alone)) for _ in range(2)]
    ours, alone = map(statistics.mean, zip(*turns, strict=True))
    yield f"200 hooks and 1,000 requirements: {ours:.1f} s, {ours / alone:.2f} times MkDocs alone ({alone:.1f} s)"


def _without_running(catalog, **_):
    return [Result(example, "passed", Answer("deny", "No.")) for rule in catalog.rules for example in rule.examples]


def _seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
