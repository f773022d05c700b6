"""The committed files that `hookbook sync` writes and `hookbook check` compares."""

from hookbook import traces
from hookbook.catalog.launcher import launcher_files
from hookbook.catalog.model import Catalog, Finding, Location
from hookbook.catalog.policy import compile_policy
from hookbook.catalog.registration import PORTABLE_PYTHON
from hookbook.catalog.team_hook import TEAM_HOOK, TEAM_HOOK_PATH, is_generated, team_hook_files
from hookbook.clients.claude_code.hooks_table import read_table
from hookbook.clients.claude_code.places import MARKETPLACE, PLUGIN_ROOT
from hookbook.clients.claude_code.settings import read_json, table
from hookbook.deploy.store.guide import guide_files
from hookbook.deploy.store.manifests import REGISTRATIONS, marketplace, plugin_files, registrations_without_roll_call
from hookbook.files import write_file
from hookbook.trace.reviews import REVIEWS_PATH, record_new


def generated_files(catalog: Catalog) -> dict[str, str]:
    """The text of every generated file, by its path from the root. It may depend only on what `load_hooks` reads."""
    # Once there has been a hook, the files stay, or the plugin would go on with its last rule.
    if not catalog.hooks and not (catalog.root / "hooks/policy.json").exists():
        return {}
    hooks = catalog.deployable_hooks
    plugin = {
        "policy.json": compile_policy(catalog),
        **launcher_files(catalog.root, hooks),
        **team_hook_files(catalog.hooks.values()),
        **plugin_files(catalog, hooks, PORTABLE_PYTHON),
        **guide_files(catalog, hooks, f'"{PLUGIN_ROOT}"'),
    }
    return {
        **{f"hooks/{path}": text for path, text in plugin.items()},
        MARKETPLACE: marketplace(catalog.name, hooks, "./hooks"),
    }


@traces(spec="030", story="US-006", reqs=["REQ-030-162"])
def _stale(catalog: Catalog, *, renew: bool = False) -> dict[str, str]:
    """The files to write. One that is right in an earlier release's form is among them only with `renew`."""
    earlier = {f"hooks/{REGISTRATIONS}": registrations_without_roll_call(catalog.deployable_hooks, PORTABLE_PYTHON)}
    stale = {}
    for path, text in generated_files(catalog).items():
        accepted = [text] if renew else [text, earlier.get(path, text)]
        file = catalog.root / path
        if not file.is_file() or file.read_text("utf-8-sig", "replace") not in accepted:
            stale[path] = text
    return stale


@traces(spec="055", story="US-012", reqs=["REQ-055-641"])
def _unneeded(catalog: Catalog) -> list[str]:
    """The generated hook's script, once the last rule that needed it is gone."""
    script = catalog.root / TEAM_HOOK_PATH
    is_left = TEAM_HOOK not in catalog.hooks and script.is_file()
    return [TEAM_HOOK_PATH] if is_left and is_generated(script.read_text("utf-8-sig", "replace")) else []


@traces(spec="080", story="US-492", reqs=["REQ-080-515"])
def unsafe_plugin(catalog: Catalog) -> list[str]:
    """A remark if the plugin's registrations are still in the first release's form."""
    entries = read_table(table(read_json(catalog.root / "hooks" / REGISTRATIONS), "hooks"))
    if not any("args" in each.handler for each in entries):
        return []
    return [f"Codex and Copilot CLI would misread hooks/{REGISTRATIONS} as a plugin; `hookbook upgrade` renews it."]


@traces(spec="010", story="US-001", reqs=["REQ-010-012"])
def stale_files(catalog: Catalog) -> list[Finding]:
    """A finding for each generated file that is missing or differs from its sources."""
    if catalog.hook_findings:
        return []  # What they should hold is not known until the hooks are sound.
    message = "this generated file is missing or out of date; run `hookbook sync`"
    return [Finding(Location(path, 1), message) for path in (*_stale(catalog), *_unneeded(catalog))]


@traces(spec="010", story="US-001", reqs=["REQ-010-012"])
def sync(catalog: Catalog, *, renew: bool = False) -> list[str]:
    """Renew the generated files, and record new requirements' fingerprints. Returns the paths written or removed."""
    catalog.require_sound()
    stale = _stale(catalog, renew=renew)
    for path, text in stale.items():
        write_file(catalog.root / path, text.encode())
    unneeded = _unneeded(catalog)
    for path in unneeded:
        (catalog.root / path).unlink()
    return [*stale, *unneeded, *([REVIEWS_PATH] if record_new(catalog) else [])]
