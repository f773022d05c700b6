"""Every key of a header, the policy and `[tool.hookbook]`: its type, default and meaning."""

from typing import Any, get_args

from msgspec import Struct

from hookbook.catalog.model import HeaderStatus, HookType
from hookbook.clients.claude_code.events import EVENTS


class Shape(Struct, frozen=True):
    type: Any
    name: str  # as it reads after "must be"
    empty: Any  # stands in for a value that is absent or wrong


TEXT = Shape(str, "a string", "")
TEXTS = Shape(tuple[str, ...], "a list of strings", ())
FLAG = Shape(bool, "true or false", False)
NUMBER = Shape(int | float, "a number", None)
LIST = Shape(tuple[Any, ...], "a list", ())
TABLE = Shape(dict[str, Any], "a table", None)
FILES = Shape(dict[str, Any] | tuple[str, ...], "a table of path = content, or a list of paths", ())
COMMAND_OR_TABLE = Shape(str | dict[str, Any], "a command, or a table", None)
TEXT_TABLE = Shape(dict[str, str], "a table of strings", None)
ANYTHING = Shape(Any, "a value", None)


class Key(Struct, frozen=True):
    shape: Shape
    meaning: str
    required: bool = False
    choices: tuple[str, ...] = ()
    is_name: bool = False  # ends up in a path or in `[hook/rule]`


CONFIG = {
    "name": Key(TEXT, "Names the plugin and the deployed folder.", required=True, is_name=True),
    "copied": Key(TEXTS, "Files and folders copied from another repository, whose citations need not resolve here."),
    "edited": Key(TABLE, "The files of hooklib that the team has changed on purpose, each a table under its path."),
}

EDITED = {
    "digest": Key(TEXT, "Of the changed file, as `check` prints it. A further change is reported again.", True),
    "why": Key(TEXT, "The reason for the change. The site shows it.", required=True),
}

HEADER = {
    "summary": Key(TEXT, "What the hook does, in one sentence.", required=True),
    "type": Key(TEXT, "What the hook may do to a call.", required=True, choices=get_args(HookType)),
    "status": Key(TEXT, "Only active and trial hooks are tested and deployed.", True, get_args(HeaderStatus)),
    "owners": Key(TEXTS, "Who answers for the hook."),
    "on": Key(LIST, "The events that the hook is registered for.", required=True),
    "rulings": Key(TEXTS, "The rulings behind the hook."),
    "related": Key(TEXTS, "The names of related hooks."),
    "runner": Key(TEXTS, "The words before the script's path. By default `python3 -I -S`, `bash` or `node`."),
    "launcher": Key(FLAG, "Start a script that is not built on hooklib through the launcher, so it obeys the policy."),
    "handler": Key(TABLE, "What the client runs for a hook with no script, in `hooks/NAME.hook.toml`."),
    "files": Key(TEXTS, "Support files and folders to deploy with the hook, relative to `hooks/`."),
    "lists_programs": Key(FLAG, "Show the table of known programs on the hook's page."),
    "settings": Key(TABLE, "The values that a team may change in `policy.toml`."),
    "fixture": Key(TABLE, "Scenes that several examples share, each a `[fixture.NAME]` table."),
    "rule": Key(LIST, "The hook's rules, each a `[[rule]]` table."),
}

# A `handler` may have these too. They then hold for each entry of `on` that does not have them.
TRIGGER_FIELDS = {
    "timeout": Key(NUMBER, "Seconds after which the client gives up on the hook."),
    "async": Key(FLAG, "Run in the background; the hook then decides nothing."),
    "if": Key(TEXT, "One permission rule, such as `Bash(git push *)`. Other calls do not reach the hook."),
    "statusMessage": Key(TEXT, "What the client shows while the hook runs."),
    "asyncRewake": Key(FLAG, "Run in the background, and wake the model if the hook exits with 2."),
    "onFailure": Key(TEXT, "With `block`, a hook that fails stops the call.", choices=("continue", "block")),
    "once": Key(FLAG, "Only a draft may have it, since the client ignores it in a settings file."),
}

TRIGGER = {
    "event": Key(TEXT, "The client's event.", required=True, choices=tuple(EVENTS)),
    "matcher": Key(TEXT, "Exact names joined by `|`, or a regular expression. By default everything."),
    "args": Key(TEXTS, "The words after the script's path."),
    **TRIGGER_FIELDS,
}

_ASKING_A_MODEL = {
    "prompt": Key(TEXT, "What the model is asked. `$ARGUMENTS` stands for the event.", required=True),
    "model": Key(TEXT, "The model to ask."),
}

# By the handler's `type`.
HANDLERS = {
    "command": {
        "command": Key(TEXT, "A line for `/bin/sh` or, with `args`, the program to start.", required=True),
        "args": Key(TEXTS, "The program's arguments. No shell reads them."),
        "shell": Key(TEXT, "The kind of shell that reads the line.", choices=("bash", "powershell")),
    },
    "prompt": {**_ASKING_A_MODEL, "continueOnBlock": Key(FLAG, "After a refusal, the turn goes on.")},
    "agent": _ASKING_A_MODEL,
    "http": {
        "url": Key(TEXT, "Where the client posts the event.", required=True),
        "headers": Key(TEXT_TABLE, "The request's headers. A value may name a variable, as in `Bearer $TOKEN`."),
        "allowedEnvVars": Key(TEXTS, "The variables that the client may fill into the headers."),
    },
    "mcp_tool": {
        "server": Key(TEXT, "The name of an MCP server that the client has.", required=True),
        "tool": Key(TEXT, "The server's tool to call.", required=True),
        "input": Key(TABLE, "The tool's input."),
    },
}

SETTING = {
    "default": Key(ANYTHING, "The value that holds unless the policy gives another of the same type.", required=True),
    "summary": Key(TEXT, "What the setting changes.", required=True),
    "choices": Key(TEXTS, "The only strings that the value may be or hold."),
}

RULE = {
    "id": Key(TEXT, "The name in `[hook/rule]`.", required=True, is_name=True),
    "summary": Key(TEXT, "What the rule demands, in one sentence.", required=True),
    "status": Key(TEXT, "A rule on trial reports and does not decide.", choices=("active", "trial")),
    "traces": Key(TEXTS, "The requirements that the rule implements."),
    "expect": Key(TEXT, "A piece of the hook's message, for each example that has no `expect` of its own."),
    "blocks": Key(LIST, "Examples that this rule denies."),
    "asks": Key(LIST, "Examples that this rule asks about."),
    "allows": Key(LIST, "Examples that this rule approves."),
    "notes": Key(LIST, "Examples to which this rule adds context."),
    "rewrites": Key(LIST, "Examples whose input this rule changes as `to` says; no active hook stops the result."),
    "acts": Key(LIST, "Examples on which the hook decides nothing, and does what `calls` or `writes` say."),
    "passes": Key(LIST, "Examples on which the hook says nothing."),
    "instead": Key(LIST, "What to do instead; no active hook denies these."),
    "misses": Key(LIST, "Examples that the hook should stop and does not."),
    "overblocks": Key(LIST, "Examples that this rule stops and should not."),
    "overapproves": Key(LIST, "Examples that this rule approves and should not."),
}

EARLIER_EVENT = {
    "command": Key(TEXT, "A Bash command. It is never executed."),
    "tool": Key(TEXT, "The tool that is called. By default Bash."),
    "input": Key(TABLE, "The tool's input or, for an event without a tool, the event's own fields."),
    "event": Key(TEXT, "By default the first of the hook's events that fires on the call.", choices=tuple(EVENTS)),
    "payload": Key(TABLE, "Top-level fields of the event, such as `permission_mode` or `tool_response`."),
}

FIXTURE = {
    "fixture": Key(TEXT, "Start from this `[fixture.NAME]`. Tables are merged key by key, and the keys here win."),
    "files": Key(FILES, "Files to create first: in the project, or in the home folder after `~/`."),
    "git": Key(TABLE, "Make the project a git repository, with its `files` committed."),
    "stubs": Key(TABLE, "Stand-ins that come first on the hook's `PATH`, each a table under the program's name."),
    "env": Key(TABLE, "Variables of the hook's environment."),
    "settings": Key(TABLE, "Values for this hook's settings."),
    "payload": EARLIER_EVENT["payload"],
    "before": Key(LIST, "Earlier events of the same conversation. They go to the hook first, in the same home."),
    "calls": Key(TEXTS, "Command lines of stubs that the hook must start; `*` is any text. With `[]`, it starts none."),
    "writes": Key(TABLE, "Files that the hook must leave, each with a piece of its text, or `false` for no such file."),
}

EXAMPLE = {
    **EARLIER_EVENT,
    **FIXTURE,
    "expect": Key(TEXT, "A piece of the hook's message."),
    "to": Key(COMMAND_OR_TABLE, "In `rewrites`, the new command, or a table of the input's changed fields."),
    "why": Key(TEXT, "The reason for an entry of `misses`, `overblocks` or `overapproves`."),
}

GIT = {
    "branch": Key(TEXT, "The branch that is checked out. By default main."),
    "staged": Key(TEXTS, "Files that are added and not yet committed. One that `files` lacks is empty."),
    "remote": Key(TEXT, "The address of the remote `origin`. Git cannot reach it."),
}

STUB = {
    "stdout": Key(TEXT, "What it prints."),
    "stderr": Key(TEXT, "What it prints as an error."),
    "exit": Key(NUMBER, "Its exit status. By default 0."),
    "reads_input": Key(FLAG, "It reads its standard input to the end, and `calls` sees that text after ` < `."),
}

EXAMPLE_FILE = {
    "text": Key(TEXT, "The file's content."),
    "executable": Key(FLAG, "Mark the file as a program."),
    "link": Key(TEXT, "Make a symbolic link to this path, which is written like the file's own."),
}

POLICY = {
    "presets": Key(TEXTS, "Pieces of policy to start from, such as `everyday`. Each is a file in hooks/presets/."),
    "log": Key(FLAG, "Keep a masked local log of refusals and prompts, for `hookbook log`."),
    "hook": Key(TABLE, "Changes to a hook, each a `[hook.NAME]` table."),
    "rule": Key(LIST, "The team rules, each a `[[rule]]` table."),
    "fixture": Key(TABLE, "Scenes that several examples share, each a `[fixture.NAME]` table."),
    "override": Key(LIST, "Changes to hooks that hold only in some projects, each an `[[override]]` table."),
    "secrets": Key(TEXTS, "Globs of files that count as secret, beside the built-in names."),
    "expect": Key(LIST, "The verdicts that the whole set must give under this policy, each an `[[expect]]` table."),
}

POLICY_HOOK = {
    "status": Key(TEXT, "A hook that is `off` is neither tested nor deployed.", choices=("active", "trial", "off")),
    "locked": Key(FLAG, "The hook cannot be paused, overridden or left out of a deploy."),
    "owners": Key(TEXTS, "Who answers for the hook in this team, in place of the header's owners."),
    "on_failure": Key(TEXT, "With `block`, a hook that fails stops the call.", choices=("pass", "block")),
    "settings": Key(TABLE, "The team's values for the hook's settings. A list also takes `add` and `remove`."),
    "verdicts": Key(TABLE, "Another verdict for a rule: deny, ask, passthrough or off."),
}

OVERRIDE = {
    "projects": Key(TEXTS, "Globs of the folders in which the client starts, such as `~/scratch/*`.", required=True),
    "hook": Key(TABLE, "The changes to each hook, under its name.", required=True),
}

OVERRIDE_HOOK = {
    "status": Key(TEXT, "The hook's status in those projects.", choices=POLICY_HOOK["status"].choices),
    "settings": POLICY_HOOK["settings"],
    "verdicts": Key(TABLE, "Another verdict for a rule of the hook, or for a team rule that it applies."),
}

LIST_CHANGE = {
    "add": Key(LIST, "Entries to add to the list."),
    "remove": Key(LIST, "Entries to take out of the list."),
}

CONDITIONS = {
    "except": Key(TEXTS, "Commands that the rule leaves alone, written like those of `match`."),
    "wildcards": Key(FLAG, "In `match` and `except`, a `*` stands for any text within a word, and `{a,b}` for either."),
    "options": Key(TEXTS, "For an `allow` rule, the only options that may be added. Spaces separate them too."),
    "operands": Key(TEXTS, "For an `allow` rule, globs of the only operands that may be added. A `!` excludes."),
    "tools": Key(TEXTS, "The tools that the rule is about, such as `Edit` or `mcp__github__delete_*`."),
    "paths": Key(TEXTS, "Globs of files, one of which the call must touch."),
    "hosts": Key(TEXTS, "Globs of hosts, one of which the call must reach."),
    "env": Key(TABLE, "A glob for the value of each variable. The line's assignments come before the environment."),
    "branches": Key(TEXTS, "Globs of branches, one of which must be checked out where the call does its work."),
    "projects": Key(TEXTS, "Globs of the project's folder or, unless the rule approves, of its remote `origin`."),
}

POLICY_RULE = {
    **{name: key for name, key in RULE.items() if name not in ("rewrites", "acts")},
    "match": Key(TEXTS, "Each a program and its leading operands; options count in any order."),
    **CONDITIONS,
    "verdict": Key(
        TEXT, "What happens to a call that meets every condition.", required=True, choices=("deny", "ask", "allow")
    ),
    "message": Key(TEXT, "What the agent is told. By default the summary."),
}

PRESET = {name: POLICY[name] for name in ("hook", "rule", "fixture")}
PRESET_HOOK = {"settings": POLICY_HOOK["settings"]}

POLICY_EXPECT = {
    **{name: key for name, key in EXAMPLE.items() if name != "to"},
    "event": Key(TEXT, "By default PreToolUse, for a tool call.", choices=tuple(EVENTS)),
    "expect": Key(TEXT, "A piece of the message of a hook that gives the verdict. For `passthrough`, of a note."),
    "why": Key(TEXT, "Why the team wants this verdict."),
    "verdict": Key(TEXT, "What the client makes of all the answers.", True, ("deny", "ask", "allow", "passthrough")),
    "traces": Key(TEXTS, "The requirements that this verdict shows."),
}
