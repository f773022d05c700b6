"""Build and release tools that are declared for publishing a package, such as twine, gem, Maven and Gradle."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, changing, dangerous, group, query


def _build_goals(call: Call, parsed: Parsed) -> None:
    goals = [word.rpartition(":")[2] for word in parsed.operands]
    releases = any(goal in ("deploy", "deploy-file", "perform") or goal.startswith("publish") for goal in goals)
    if releases and not parsed.surely_has("--dry-run") and not any(goal.endswith("MavenLocal") for goal in goals):
        call.hazard(Hazard.PUBLISH)
    if any(word.endswith(("flyway:clean", "flywayClean", "liquibase:dropAll")) for word in parsed.operands):
        call.hazard(Hazard.DROP_DATABASE)


PROGRAMS = [
    group("twine", dangerous("upload", Hazard.PUBLISH, unless="--dry-run"), queries="--version"),
    group(
        "flit maturin lerna changeset vsce ovsx jsr wasm-pack",
        dangerous("publish upload", Hazard.PUBLISH, unless="--dry-run"),
    ),
    group(
        "gem",
        query("list", "-l|--local"),
        dangerous("push yank", Hazard.PUBLISH, unless="--dry-run"),
        queries="--version -v",
    ),
    group("nuget", dangerous("push delete", Hazard.PUBLISH, unless="--dry-run")),
    group("pod", group("trunk", dangerous("push", Hazard.PUBLISH, unless="--dry-run"))),
    group("dart flutter", group("pub", dangerous("publish", Hazard.PUBLISH, unless="--dry-run"))),
    group("goreleaser", dangerous("release", Hazard.PUBLISH, unless="--snapshot")),
    changing("semantic-release", hazard=Hazard.PUBLISH, unless="--dry-run|-d"),
    changing(
        "mvn mvnw gradle gradlew sbt",
        "--dry-run -x|--exclude-task= -q|--quiet -o|--offline -B|--batch-mode",
        _build_goals,
        note="A release falls under the rule `publish`, and cleaning a database under `drop-database`.",
    ),
]
