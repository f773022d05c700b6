"""The hooks that decide about a tool call, listed in policy.json for a hook that rewrites one (RUL-074)."""

import re
from typing import Any

from hookbook.catalog.launcher import may_be_launched
from hookbook.catalog.model import Catalog, Hook
from hookbook.clients.claude_code.matchers import as_python_pattern


def is_loadable(hook: Hook) -> bool:
    """Whether calling its `decide` in another process is the same as running it."""
    is_plain = not hook.runner and not any(trigger.args for trigger in hook.on)
    return is_plain and hook.uses_hooklib and re.search(r"\brun\(\s*decide\s*\)", hook.source) is not None


def deciders_entry(catalog: Catalog) -> dict[str, Any]:
    """Empty unless a hook may rewrite a call, so that no other set has to parse the list at each call."""
    if not any(_may_rewrite(catalog, hook) for hook in catalog.hooks.values()):
        return {}
    entries = {hook.name: entry for hook in catalog.deployable_hooks if (entry := _entry(hook))}
    scripts = [hook.name for hook in catalog.hooks.values() if hook.launcher and _may_rewrite(catalog, hook)]
    return {"deciders": entries, "rewriting_scripts": scripts}


def _may_rewrite(catalog: Catalog, hook: Hook) -> bool:
    if may_be_launched(catalog.root, hook):
        return "updatedInput" in hook.source or any(rule.examples_of("rewrites") for rule in hook.rules)
    return hook.uses_hooklib and re.search(r"\brewrite\b", hook.source) is not None


def _entry(hook: Hook) -> dict[str, Any] | None:
    """The `tools` that it hears of, whether it `approves`, and its `script` if hooklib can ask it."""
    approves = hook.type == "approve" or any(rule.examples_of("allows") for rule in hook.rules)
    patterns = [as_python_pattern(on.matcher) for on in hook.on if on.event == "PreToolUse" and not on.is_async]
    can_ask = hook.can_decide and is_loadable(hook) and None not in patterns
    can_ask = can_ask and not (approves and any(on.condition for on in hook.on))  # hooklib cannot read an `if`.
    if not patterns or not (can_ask or approves):
        return None
    tools = "|".join(f"(?:{pattern or ''})" for pattern in patterns)
    return {"tools": tools, "approves": approves, "script": hook.filename if can_ask else None}
