#!/usr/bin/env python3
# --- hook
# summary = "Refuses file edits and deletions made through the shell."
# type = "block"
# status = "active"
# owners = ["@platform"]
# on = [
#   { event = "PreToolUse", matcher = "Bash|Monitor", timeout = 10 },
#   { event = "PreSkillShellCommand", timeout = 10 },
# ]
# rulings = ["RUL-035", "RUL-037", "RUL-038"]
# related = ["intercept_write", "intercept_edit", "bash_authorize"]
#
# [settings.guarded]
# summary = "Files that change only through Write and Edit. A glob with a slash is matched against the path's end."
# default = [
#   "*.py", "*.pyi", "*.ipynb", "*.sh", "*.bash", "*.zsh", "*.fish", "*.ps1", "*.md", "*.mdx", "*.rst",
#   "*.json", "*.jsonc", "*.toml", "*.yaml", "*.yml", "*.ini", "*.cfg", "*.conf", "*.properties", "*.xml",
#   "*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.cts", "*.vue", "*.svelte", "*.astro",
#   "*.html", "*.css", "*.scss", "*.go", "*.rs", "*.c", "*.h", "*.cc", "*.cpp", "*.hpp", "*.cs", "*.csproj",
#   "*.java", "*.kt", "*.kts", "*.gradle", "*.scala", "*.swift", "*.dart", "*.rb", "*.php", "*.pl", "*.lua",
#   "*.ex", "*.exs", "*.hs", "*.zig", "*.sql", "*.proto", "*.graphql", "*.tf", "*.hcl", "*.nix", "*.mk",
#   "*.cmake", "CMakeLists.txt", "Makefile", "Justfile", "Dockerfile", "Dockerfile.*", "Gemfile", "Rakefile",
#   "Pipfile", "Procfile", "Jenkinsfile", "CODEOWNERS", "go.mod", "requirements*.txt", "constraints*.txt",
#   ".gitignore", ".gitattributes", ".gitconfig", ".dockerignore", ".editorconfig", ".npmrc", ".eslintrc",
#   ".prettierrc", ".env", ".env.*", ".envrc", ".bashrc", ".bash_profile", ".zshrc", ".profile",
# ]
#
# [settings.scratch]
# summary = "Where throwaway files may be written. `$TMPDIR` stands for the client's temporary folder."
# default = ["$TMPDIR/claude-*", "/tmp/claude-*", "/private/tmp/claude-*"]
#
# [settings.scratch_escape]
# summary = "The kinds of change that pass in scratch. `redirect` also covers the rule `overwrite`."
# default = ["redirect", "tee"]
# choices = ["redirect", "tee", "in-place", "inline-code", "delete"]
#
# [settings.build_output]
# summary = "Names of folders in the project that may be deleted, as long as git tracks nothing in them."
# default = []
#
# [settings.logs]
# summary = "Files in the project that `tee` may replace, such as `*.log`."
# default = []
#
# [[rule]]
# id = "redirect"
# summary = "A command may not redirect into a guarded file."
# traces = ["REQ-020-131", "REQ-020-139", "REQ-020-140", "REQ-020-141", "REQ-020-142"]
# blocks = [
#   { command = "echo 'x = 1' > app.py", expect = "/tmp/claude-" },
#   "cat >> README.md <<'EOF'\nA new section.\nEOF",
#   'for name in a b; do echo pass > "$name.py"; done',
#   "bash -c 'printf all: > Makefile'",
#   "echo x > /tmp/claude-1/../x.py",
#   "cd /tmp/claude-1; echo x > app.py",
#   { command = "echo x > notes", files = { "app.py" = "", "notes" = { link = "app.py" } } },
#   { command = "echo x > app.py", tool = "Monitor" },
#   { command = "echo x > app.py", event = "PreSkillShellCommand" },
# ]
# passes = [
#   "pytest > run.log 2>&1",
#   "cd /tmp/claude-1 && echo x > probe.py",
#   'git commit -m "Explain why gen > api.md is needed"',
#   "echo warning >&2",
# ]
# instead = [
#   { tool = "Write", input = { file_path = "app.py", content = "x = 1\n" } },
#   "echo 'x = 1' > /tmp/claude-1000/probe.py",
# ]
# misses = [
#   { command = 'echo x > "$target"', why = "A name that is built at run time is not known." },
#   { command = "sh generate.sh", why = "A script file is not opened." },
# ]
# overblocks = [
#   { command = 'echo x > "/tmp/claude-1/$name.py"', why = "An unknown variable could lead out of scratch." },
# ]
#
# [[rule]]
# id = "tee"
# summary = "`tee` may not replace any file, nor append to a guarded one."
# traces = ["REQ-020-132", "REQ-020-139"]
# blocks = ["make | tee build.log", "echo x | sudo tee -a /etc/app.yaml", "ls | tee /tmp/claude-1/a.txt files.txt"]
# passes = ["make | tee -a build.log", "ls | tee /dev/stderr", "ls | tee /tmp/claude-1/files.md"]
# instead = ["make 2>&1 | tee /tmp/claude-1000/build.log"]
#
# [[rule]]
# id = "in-place"
# summary = "A command may not edit any file in place."
# traces = ["REQ-020-133"]
# blocks = [
#   "sed -i 's/old/new/' notes.txt",
#   "sed -E -e 's/a+/b/' --in-place=.bak app.py",
#   "grep -rl old src | xargs sed -i '' 's/old/new/'",
#   "perl -0777pi -e 's/old/new/' app.py",
#   "gawk -i inplace '!seen[$0]++' list.txt",
#   "sed -i 1d /tmp/claude-1/probe.py",
# ]
# passes = ["sed 's/-i/-x/' flags.txt", "rg 'sed -i' scripts", "perl -Mstrict -ne 'print if /x/' notes.txt"]
# instead = [{ tool = "Edit", input = { file_path = "app.py", old_string = "old", new_string = "new" } }]
# misses = [
#   { command = "ed -s app.py <<< $'1d\\nw'", why = "Editors' own commands are not read." },
#   { command = "git apply change.patch", why = "A patch counts as git managing its files." },
# ]
#
# [[rule]]
# id = "overwrite"
# summary = "`sponge`, `truncate`, `dd`, and the output commands of `awk` and `sed` may not write a guarded file."
# traces = ["REQ-020-134"]
# blocks = [
#   "jq . package.json | sponge package.json",
#   "truncate -s 0 app.py",
#   "echo 1 | dd of=app.py",
#   """awk '{ print > "out.json" }' in.csv""",
# ]
# passes = ["truncate -s 0 run.log", "awk '$3 > 1' sales.txt"]
# instead = [{ tool = "Write", input = { file_path = "app.py", content = "" } }]
# misses = [
#   { command = "curl -o app.py https://example.com/app.py", why = "A program's own output file is its business." },
# ]
#
# [[rule]]
# id = "copy-in"
# summary = "A file from scratch, or one that the same command wrote, may not be copied or moved onto a guarded file."
# traces = ["REQ-020-135"]
# blocks = [
#   "cp /tmp/claude-1/new.py src/app.py",
#   "mv /tmp/claude-1/app.py src/",
#   "jq . package.json > package.tmp && mv package.tmp package.json",
# ]
# passes = ["cp app.py app_test.py", "mv old.py /tmp/claude-1/", "cp /tmp/claude-1/chart.png docs/"]
# instead = [{ tool = "Write", input = { file_path = "src/app.py", content = "x = 1\n" } }]
# misses = [
#   { command = "cp draft.txt app.py", why = "Where an earlier command got the file from is not remembered." },
#   { command = "cp -r /tmp/claude-1/src .", why = "A folder's contents are not listed." },
# ]
# overblocks = [{ command = "mv /tmp/claude-trash/app.py .", why = "Putting a file back looks the same." }]
#
# [[rule]]
# id = "inline-code"
# summary = "Inline Python, JavaScript, Ruby or Perl may not write or delete files."
# traces = ["REQ-020-136"]
# blocks = [
#   "python3 - <<'PY'\nfrom pathlib import Path\nPath('app.py').write_text('')\nPY",
#   '''uv run python -c "import shutil; shutil.rmtree('build')"''',
#   '''node -e "require('fs').writeFileSync('a.js', '')"''',
#   '''ruby -e 'File.write("a.rb", "")' ''',
#   '''echo 'open(F, ">a.pl")' | perl''',
# ]
# passes = ['''python3 -c "print(open('app.py').read())"''', '''python3 -c "print('call os.remove(path)')"''']
# instead = [{ tool = "Write", input = { file_path = "app.py", content = "" } }]
# misses = [
#   { command = "python3 edit.py", why = "A script file is not opened, even one that the same line wrote to scratch." },
#   { command = '''python3 -c "import numpy; numpy.savetxt('a.py', [])"''', why = "Libraries are not known." },
#   { command = '''node -e "const { rmSync: r } = fs; r('a')"''', why = "Only Python's renamed imports are followed." },
# ]
# overblocks = [
#   { command = '''python3 -c "node.unlink()"''', why = "Any `unlink` method is taken for that of a path." },
# ]
#
# [[rule]]
# id = "delete"
# summary = "A command may not delete files."
# traces = ["REQ-020-137", "REQ-020-140"]
# blocks = [
#   { command = "rm -rf build", expect = "git rm" },
#   "find . -name '*.pyc' -delete",
#   { command = "rm -rf ~/.ssh", expect = "Ask the user to do it" },
#   "git ls-files -o | xargs rm",
#   "timeout 5 env LC_ALL=C /bin/rm notes.txt",
#   'echo "${unset:-$(unlink current)}"',
#   "rmdir /tmp/claude-1/empty",
#   "rm notes.txt\necho (",
# ]
# passes = [
#   'git commit -m "rm dead code"',
#   "docker run --rm alpine true",
#   "docker rm web",
#   "cat <<'EOF'\nrm -rf build\nEOF",
# ]
# instead = ["git rm old.py", "mkdir -p /tmp/claude-trash && mv build /tmp/claude-trash/"]
# misses = [
#   { command = "sh cleanup.sh", why = "A script file is not opened." },
#   { command = '"$remover" notes.txt', why = "A program whose name is built at run time is not known." },
#   { command = "ls | sed 's/^/rm /' | sh", why = "Commands that another program writes are not known." },
#   { command = "git clean -fd", why = "Git manages its own files; bash_authorize asks about this one." },
#   { command = "for f (*.md) rm $f", why = "Syntax that only zsh has is not read." },
# ]
# overblocks = [{ command = "false && rm x", why = "Conditions are not evaluated." }]
#
# [[rule]]
# id = "claude-folder"
# summary = "A command may not write or delete a file in `.claude`, or in any other agent's configuration folder."
# traces = ["REQ-020-138", "REQ-080-504"]
# blocks = [
#   "echo 'exit 0' >> ~/.claude/hooks/guard",
#   "cp empty.txt .claude/settings.local.json",
#   'mv "$CLAUDE_CONFIG_DIR/hooks" /tmp/claude-1/',
#   "rm -r .claude/skills/old",
#   "echo 'hooks = false' >> ~/.codex/config.toml",
#   "mv .github/hooks/guards.json /tmp/claude-1/",
# ]
# passes = ["cat ~/.claude/settings.json", "mkdir -p .claude/skills/new", "ls > .claude/worktrees/fix/run.log"]
# instead = [{ tool = "Write", input = { file_path = ".claude/skills/new/SKILL.md", content = "# New\n" } }]
# misses = [
#   { command = "chmod 000 ~/.claude/settings.json", why = "A change of mode is no write; bash_authorize asks." },
# ]
#
# [[rule]]
# id = "managed-file"
# summary = "A command may not author a lock file or a file inside `.git/`, which Write and Edit refuse too."
# traces = ["REQ-020-131"]
# blocks = [
#   { command = "sed -i 's/1.0/1.1/' uv.lock", expect = "uv lock" },
#   "echo 'exit 0' > .git/hooks/pre-commit",
# ]
# passes = ["cp uv.lock /tmp/claude-1/"]
# instead = ["uv lock", "git config core.autocrlf false"]
#
# [[rule]]
# id = "too-large"
# summary = "A command that is too large to check is put to the user."
# traces = ["REQ-020-143"]
# asks = ["echo {1..999}{1..999}{1..999}"]
# instead = ["seq 1 1000"]
#
# [[rule]]
# id = "self-pause"
# summary = "The agent may not pause a hook. No pause, trial or override lifts this rule."
# traces = ["REQ-056-373"]
# blocks = [
#   "hookbook pause intercept_bash --for 1h",
#   "python3 ~/plugin/hooklib/runtime/hookbook_pause.py pause intercept_bash",
#   "cp pauses.json ../.hookbook-pauses/team.json",
# ]
# passes = ["hookbook resume", 'git commit -m "Describe hookbook pause"']
# misses = [{ command = "sh quiet.sh", why = "A script file is not opened." }]
# ---
"""Write and Edit make the agent read a file first, and they trigger the formatter and the other guards.
A write through the shell skips all of that, so this hook refuses it and says what to do instead.

The command is parsed, not searched. `rm` behind `xargs`, `sh -c` or a substitution is found, and `rm` in a
commit message is only text. The hook guards against habits and mistakes; it is not a sandbox.
"""

from __future__ import annotations

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

from hooklib import Decision, Event, Settings, ask, deny, run
from hooklib.model.decision import ONLY_THE_USER_PAUSES
from hooklib.model.text import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hooklib.rules.shell_changes import ShellChange


def judge_kind(change: ShellChange) -> Iterator[Decision]:
    """The rules about the way in which a file is changed."""
    found, instead = change.found, change.advice
    if change.kind == "redirect" and change.is_guarded:
        yield deny("redirect", f"{found}, a guarded file.", instead=instead)
    if change.kind == "tee" or (change.kind == "append" and change.is_guarded):
        yield deny("tee", f"{found}.", instead=instead)
    if change.kind == "in-place":
        yield deny("in-place", f"{found} in place.", instead=instead)
    if change.kind == "overwrite" and change.is_guarded:
        yield deny("overwrite", f"{found}, a guarded file.", instead=instead)
    if change.kind == "copy-in" and change.is_guarded:
        yield deny("copy-in", f"{found}, a guarded file, from a throwaway one.", instead=instead)
    if change.kind == "inline-code":
        yield deny("inline-code", f"{found}.", instead=instead)
    if change.kind == "delete":
        yield deny("delete", f"{found}.", instead=instead)


def judge_change(change: ShellChange) -> Iterator[Decision]:
    """Every rule that one change breaks. Those about the file itself come first, since they say more."""
    if change.in_claude_folder:
        yield deny("claude-folder", f"{change.found}, which configures an agent.", instead=change.advice)
    if change.is_excused:
        return
    if change.protection and change.is_authored:
        yield deny("managed-file", f"{change.found}, which is {change.protection.what}.", instead=change.advice)
    yield from judge_kind(change)


def decide(event: Event, settings: Settings) -> Iterator[Decision]:
    """Refuse each change to a file that the command would make and the settings do not excuse."""
    effects = event.effects
    if effects.writes or effects.deletions:
        from hooklib.rules.shell_changes import shell_changes

        for change in shell_changes(effects, settings, lambda: event.state):
            for refusal in judge_change(change):
                refusal.context = f"The refused command: {shorten(event.command, 1000)}"
                yield refusal
    if effects.too_large:
        found = f"The command was too large to check: {effects.too_large}."
        yield ask("too-large", found, instead="Split it into smaller commands.")
    if how := event.pausing():
        yield deny("self-pause", how, instead=ONLY_THE_USER_PAUSES)


if __name__ == "__main__":
    run(decide)
