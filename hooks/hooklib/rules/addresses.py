"""Which URLs an approved command may fetch."""

from __future__ import annotations

from ..model.arguments import is_known
from ..paths.secret import is_secret_name

_HOST_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789.-_")
# Clouds hand out credentials at these names and addresses too.
_METADATA_HOSTS = ("metadata", "instance-data", "100.100.100.200", "192.0.0.192", "168.63.129.16")
_LINK_LOCAL_MARKS = ("169.254.", "169-254-", "a9fe")
_ENVIRONMENT_PAGES = ("/actuator/env", "/actuator/heapdump", "/actuator/configprops")


def refuses_url(url: str) -> str:
    """Why `url` is not approved, or the empty string."""
    scheme, _, rest = url.lower().partition("://")
    if not is_known(url) or scheme not in ("http", "https"):
        return "it fetches something other than a literal http(s) URL"
    authority = rest.replace("?", "/").replace("#", "/").partition("/")[0]
    host, _, port = authority.replace("[::1]", "localhost", 1).partition(":")
    host = host.rstrip(".")
    if not host or not _HOST_CHARACTERS.issuperset(host) or (port and not port.isdigit()):
        return "the URL's host is not a plain name or address"
    labels = host.split(".")
    is_address = labels[-1].isdigit() or labels[-1].startswith("0x")
    is_decimal = len(labels) == 4 and all(label.isdigit() and str(int(label[:9])) == label for label in labels)
    if is_address and not is_decimal:
        return "the URL's address is in a notation that could hide a link-local one"
    is_metadata = host in _METADATA_HOSTS or labels[0] in _METADATA_HOSTS
    if is_metadata or any(mark in host for mark in _LINK_LOCAL_MARKS):
        return "it fetches a link-local address"
    return "the URL may name a secret" if _names_secret(rest[len(authority) :]) else ""


def _names_secret(target: str) -> bool:
    path = target.replace("#", "?").partition("?")[0].rstrip("/")
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    # Without a dot, a name such as `credentials` is more likely a page or a package than a file.
    name = path.removesuffix("/raw").rpartition("/")[2]
    return path.endswith(_ENVIRONMENT_PAGES) or (("." in name or name.startswith("id_")) and is_secret_name(name))
