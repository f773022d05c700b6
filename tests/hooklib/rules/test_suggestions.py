import pytest

from hooklib.runtime.introspect import missing_rules


def suggested(command):
    return missing_rules({"tool_name": "Bash", "tool_input": {"command": command}, "cwd": "/home/dev/project"})


@pytest.mark.traces("REQ-060-550")
@pytest.mark.parametrize(
    ("command", "patterns"),
    [
        ("timeout 9 pytest tests -q | tail", ["pytest"]),
        ("uv run -q ruff check .", ["uv run ruff check"]),
        ("npm run test:unit -- --watch=false", ["npm run test:unit"]),
        ("make -j4 lint", ["make lint"]),
        ("eslint a.js && golangci-lint run", ["eslint", "golangci-lint run"]),
        ("git add . && git commit -m x", ["git add", "git commit"]),
        ("./scripts/check.sh --all", ["./scripts/check.sh"]),
    ],
)
def test_a_pattern_names_the_program_and_what_it_is_asked_to_do(command, patterns):
    assert suggested(command) == patterns


@pytest.mark.traces("REQ-060-551")
@pytest.mark.parametrize(
    "command",
    [
        "python3.12 tool.py",
        "uv run python tool.py",
        ".venv/bin/python -m pytest",
        "bash tool.sh",
        "Rscript plot.R",
        "bun run tool.ts",
        "bun tool.ts",
        "go run .",
        "zig run tool.zig",
        "coverage run tool.py",
        "dotnet script tool.csx",
        "pnpm tsx tool.ts",
        "yarn node tool.js",
        "babel-node --inspect tool.js",
        "raku tool.raku",
        "make lint && lua x.lua",
        "rm notes.txt",
        "git push --dry-run",
        "git checkout main",
        "curl -X POST https://example.com",
        "awk 'BEGIN { system(\"x\") }'",
        "npm install left-pad",
        "make deploy-staging",
        "make",
        "$TOOL check",
    ],
)
def test_what_runs_any_code_or_can_do_harm_is_not_suggested(command):
    assert suggested(command) == []
