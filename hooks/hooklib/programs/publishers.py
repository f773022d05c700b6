"""Build and release tools that are declared for publishing a package, such as twine, gem, Maven and Gradle."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, Program, changing, dangerous, group, lookup, query

_RELEASES = ("deploy", "deploy-file", "perform", "jib", "uploadArchives", "ci-release", "sonatypeRelease")
_RELEASE_STARTS = ("publish", "closeAndRelease", "appDistributionUpload", "appengineDeploy", "dockerPush")


def _build_goals(call: Call, parsed: Parsed) -> None:
    call.runs_task(parsed.operands)
    goals = [word.rpartition(":")[2] for word in parsed.operands]
    releases = any(goal in _RELEASES or goal.startswith(_RELEASE_STARTS) for goal in goals)
    if (
        releases
        and not any(map(parsed.surely_has, ("--dry-run", "--help")))
        and not any(goal.endswith(("MavenLocal", "publishLocal", "publishM2")) for goal in goals)
    ):
        call.hazard(Hazard.PUBLISH)
    if any(word.endswith(("flyway:clean", "flywayClean", "liquibase:dropAll")) for word in parsed.operands):
        call.hazard(Hazard.DROP_DATABASE)


def _build_tool(names: str, other: str, clusters: bool = True) -> Program:
    return changing(
        names,
        f"--dry-run -q|--quiet -o|--offline {other}",
        _build_goals,
        clusters=clusters,
        queries="--version -v -version",
        configured=True,
        note="A release falls under the rule `publish`, and cleaning a database under `drop-database`.",
    )


_PUB = group("pub", dangerous("publish", Hazard.PUBLISH, unless="--dry-run|-n"))

PROGRAMS = [
    group("twine", dangerous("upload", Hazard.PUBLISH, unless="--dry-run"), queries="--version"),
    group(
        "flit maturin changeset vsce ovsx jsr wasm-pack luarocks anaconda conan gleam melos",
        dangerous("publish unpublish upload", Hazard.PUBLISH, unless="--dry-run"),
    ),
    group(
        "gem",
        query("list", "-l|--local"),
        query("which contents info"),
        lookup("outdated search"),
        query("env environment", operands="text"),
        dangerous("owner", Hazard.GRANT_ACCESS, when="-a|--add= -r|--remove="),
        dangerous("push yank", Hazard.PUBLISH, unless="--dry-run"),
        queries="--version -v",
    ),
    group("nuget", dangerous("push delete", Hazard.PUBLISH, unless="--dry-run")),
    group(
        "pod",
        group("trunk", dangerous("push delete deprecate", Hazard.PUBLISH, unless="--dry-run")),
        queries="--version",
    ),
    group("dart", _PUB, queries="--version"),
    group("flutter", _PUB, query("devices doctor emulators", "-v|--verbose", operands=""), queries="--version"),
    group("swift", group("package-registry", dangerous("publish", Hazard.PUBLISH)), queries="--version -version"),
    group("expo ko choco sfdx clasp apm web-ext", dangerous("publish push sign", Hazard.PUBLISH, unless="--dry-run")),
    group("crane oras skopeo regctl buildah", dangerous("push copy cp delete tag sync", Hazard.PUBLISH)),
    group("hf huggingface-cli", dangerous("upload", Hazard.PUBLISH)),
    group("ollama", query("list ls ps", operands=""), dangerous("push", Hazard.PUBLISH), queries="--version"),
    group("mkdocs docusaurus", dangerous("gh-deploy deploy", Hazard.DEPLOY)),
    group("goreleaser", dangerous("release", Hazard.PUBLISH, unless="--snapshot")),
    changing("semantic-release release-it np", hazard=Hazard.PUBLISH, unless="--dry-run|-d --preview --help --version"),
    _build_tool("gradle gradlew", "-x|--exclude-task="),
    _build_tool("mvn mvnw", "-B|--batch-mode", clusters=False),  # `-pl` and `-DskipTests` are one option each
    changing("sbt", then=_build_goals, note="A release falls under the rule `publish`."),  # `-v` loads the build
]
