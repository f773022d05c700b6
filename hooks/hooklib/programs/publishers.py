"""Other tools that publish a package."""

from __future__ import annotations

from .declaration import Program
from .shorthand import changing, dangerous, group, publishing, query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.call import Call
    from .options import Parsed


def _build_goals(call: Call, parsed: Parsed) -> None:
    goals = [word.rpartition(":")[2] for word in parsed.operands]
    releases = any(goal in ("deploy", "deploy-file", "perform") or goal.startswith("publish") for goal in goals)
    if releases and not parsed.has("--dry-run") and not any(goal.endswith("MavenLocal") for goal in goals):
        call.hazard("publish")
    if any(word.endswith(("flyway:clean", "flywayClean", "liquibase:dropAll")) for word in parsed.operands):
        call.hazard("drop-database")


PROGRAMS = [
    group("twine", publishing("upload"), queries="--version"),
    group("flit maturin lerna changeset vsce ovsx jsr wasm-pack", publishing("publish upload")),
    group("gem", query("list", "-l|--local"), publishing("push yank"), queries="--version -v"),
    group("nuget", publishing("push delete")),
    group("pod", group("trunk", publishing("push"))),
    group("dart flutter", group("pub", publishing())),
    group("goreleaser", dangerous("release", "publish", "--snapshot", unless="--snapshot")),
    Program("semantic-release", other="--dry-run|-d", read_only=False, hazard="publish", unless="--dry-run"),
    changing(
        "mvn mvnw gradle gradlew sbt",
        "--dry-run -x|--exclude-task=",
        _build_goals,
        note="A release falls under the rule `publish`, and cleaning a database under `drop-database`.",
    ),
]
