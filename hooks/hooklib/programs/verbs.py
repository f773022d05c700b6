"""What a command of a cloud or another live service does, judged by its verb: `list`, `update`, `delete`.

This only finds dangers. No command is approved for its verb, since `lambda list-functions` prints secrets.
"""

from __future__ import annotations

from ..model.arguments import tokens
from .declaration import Hazard

_LISTING = frozenset("list ls describe show get view read status tail".split())
_REVEALING = frozenset("get show read view print access reveal export download decrypt fetch cat".split())
_READING = frozenset(
    """inspect head lookup search query scan select filter wait validate estimate simulate check test diff preview
    explain find count watch what""".split()
).union(_LISTING, _REVEALING - {"access"})
_DESTROYING = frozenset("delete del destroy rm rb terminate purge prune wipe erase drop teardown deprovision".split())
_CHANGING = frozenset(
    """create add new put set unset update modify edit patch replace apply deploy redeploy publish unpublish release
    promote demote rollback revert restore recover reset start stop restart reboot shutdown poweroff power deallocate
    suspend resume pause unpause scale resize upgrade downgrade rebuild reimage failover switchover swap enable disable
    activate deactivate attach detach associate disassociate register deregister assign unassign bind unbind grant
    revoke authorize allow invite remove rotate regenerate renew change rename move mv copy cp sync import upload push
    submit execute exec run invoke trigger send cancel abort kill drain cordon evict migrate transfer install uninstall
    lock unlock seal write flush clear truncate archive approve accept reject schedule provision launch up down request
    purchase buy refund close merge repair reconcile leave on off""".split()
)
_ACCESS = frozenset(
    """iam role roles rbac permission permissions acl acls member members membership collaborator collaborators user
    users access firewall firewalls ingress nsg grant grants invite invitation policy policies credential credentials
    token tokens password keys account accounts ad sso identity""".split()
)
_SECRETS = frozenset("secret secrets password passwords token credential credentials creds kubeconfig".split())
_ABOUT_SECRETS = frozenset("policy report rotation metadata".split())


def hazard_of(words: list[str]) -> str:
    """The kind of hazard in a command's leading words, or the empty string."""
    seen: set[str] = set()
    nouns_of_change: set[str] = set()
    for word in words:
        parts = tokens(word)
        seen.update(parts)
        verb = next((part for part in parts if part in _READING or part in _DESTROYING or part in _CHANGING), word)
        if verb in _DESTROYING:
            return Hazard.TEARDOWN
        if verb in _REVEALING and not nouns_of_change and _names_secret(seen):
            return Hazard.PRINT_SECRET
        # A verb can name a product, as in `gcloud run services list`.
        if verb == parts[0] and verb in (_LISTING if nouns_of_change else _READING):
            return ""
        if verb in _CHANGING:
            nouns_of_change = set(seen)
    if nouns_of_change:
        return Hazard.DEPLOY if _ACCESS.isdisjoint(nouns_of_change) else Hazard.GRANT_ACCESS
    return Hazard.PRINT_SECRET if words[-1:] in (["token"], ["password"]) else ""


def _names_secret(nouns: set[str]) -> bool:
    return not _SECRETS.isdisjoint(nouns) and _ABOUT_SECRETS.isdisjoint(nouns)
