"""A team's own hook, written as the body of its `decide`, and asked in this process."""

from textwrap import dedent, indent

from hooklib import Event
from hooklib.runtime.policy import HookPolicy, load_policy
from hooklib.runtime.protocol import settled


def script(body):
    imports = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\nfrom hooklib import *\n"
    decide = f"def decide(event, settings):\n{indent(dedent(body).strip(), '    ')}\n"
    return f'{imports}{decide}if __name__ == "__main__":\n    run(decide)\n'


def answer_of(decide, payload, hook="ours", **policy):
    """The answer under the shipped policy, with these keys of policy.json replaced."""
    return settled(HookPolicy({**load_policy(), **policy}, hook), decide, Event(payload))


def seen_by_a_hook(look, payload, **options):
    """What `look(event)` gives inside `decide`."""
    seen = []
    answer = answer_of(lambda event, _: seen.append(look(event)), payload, **options)
    if answer.error:
        raise answer.error
    return seen[0]
