"""One module for each agent that runs hooks.

Hooks are written against Claude Code's events. The module of any other client has these names:

- `TITLE`, and `TOOLS`, which gives the client's own tools for each of Claude Code's.
- `FIELDS`: for each tool as its payloads name it, Claude Code's name for each field that differs.
- `HOOKS_APPROVE`: whether it would heed some hook's approval before a call.
- `sent(payload)`: whether the payload is this client's.
- `translate(payload)`: the payloads that Claude Code would send for the same thing.
- `can_ask(payload)`: whether the user can be prompted.
- `render(hook, payload, decision, on_trial)`: the answer to the client's own payload.
"""
