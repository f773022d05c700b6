"""Which files and folders hold secrets. Names are compared in lower case, as macOS compares them."""

from __future__ import annotations

import os

from ..model.effects import Access
from ..model.wildcards import has_wildcard, matches, widen_brackets

_NAMES = frozenset(
    """.env .envrc .flaskenv .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .s3cfg .boto .htpasswd .vault-token
    .git-credentials .dockercfg .secrets .claude.json .credentials.json credentials credentials.json credentials.toml
    credentials.tfrc.json application_default_credentials.json secrets.json secrets.yaml secrets.yml secrets.toml
    kubeconfig id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk""".split()
)
_STARTS = (".env.", ".env-", ".env_", ".envrc.", "id_rsa", "id_ed25519", "id_ecdsa")
_JSON_STARTS = ("service-account", "service_account", "serviceaccount", "client_secret")
_ENDINGS = tuple(".env .pem .key .p8 .p12 .pfx .jks .keystore .ppk .kdbx .keytab .tfstate .tfstate.backup".split())
_PLACEHOLDERS = frozenset("example examples sample template tpl tmpl dist defaults schema pub md ts".split())

_FOLDERS = tuple(
    f"/{folder}/"
    for folder in """.ssh .aws .gnupg .kube .azure .secrets .password-store .config/gcloud .config/gh .config/op
    library/keychains run/secrets etc/ssl/private etc/wireguard etc/sudoers.d etc/letsencrypt etc/kubernetes
    etc/networkmanager/system-connections""".split()
)
_PUBLIC_IN_SECRET_FOLDERS = ("/.ssh/known_hosts", "/.ssh/config", "/.ssh/authorized_keys", "/.aws/config", ".pub")
_SYSTEM_FILES = (
    "/etc/shadow*",
    "/etc/gshadow*",
    "/etc/master.passwd",
    "/etc/sudoers",
    "/etc/security/opasswd",
    "/etc/ssh/ssh_host_*key",
    "/proc/*/environ",
)
# Often secret, and too often not to ask about: these only withhold approval.
_DOUBTFUL_WORDS = (
    "secret",
    "credential",
    "password",
    "token",
    "kubeconfig",
    "private_key",
    "-key.",
    "adminsdk",
    "auth.",
)
_DATA_SUFFIXES = ("", "json", "yaml", "yml", "toml", "ini", "cfg", "conf", "txt", "asc", "properties")
_DOUBTFUL_ENDINGS = (".tfvars", "/.yarnrc.yml", "_history", "/etc/environment", "/.git/config")
_PUBLIC_CERTIFICATES = ("cert.pem", "ca.pem", "chain.pem", "bundle.pem", "public.pem", "pub.pem")
# What a glob is tried on, beside the names above.
_SAMPLES = (".env.local", ".env.production", "server.pem", "server.key")


def is_secret_name(name: str) -> bool:
    name = name.lower().rstrip("~")
    if name in _NAMES or name.endswith(_PUBLIC_CERTIFICATES):
        return name in _NAMES
    if not _PLACEHOLDERS.isdisjoint(name.replace("-", ".").replace("_", ".").split(".")[-2:]):
        return name.endswith(_ENDINGS[1:])
    return name.startswith(_STARTS) or name.endswith(_ENDINGS) or (name.startswith(_JSON_STARTS) and ".json" in name)


def in_secret_folder(path: str) -> bool:
    path = path.lower() + "/"
    return any(map(path.__contains__, _FOLDERS))


def is_secret(path: str) -> bool:
    """Whether the file at this absolute path holds a secret."""
    path = path.lower().removeprefix("/private")
    if is_secret_name(path.rpartition("/")[2]) or path.endswith("/.docker/config.json"):
        return True
    if in_secret_folder(path):
        return not path.endswith(_PUBLIC_IN_SECRET_FOLDERS)
    return path.startswith(("/etc/", "/proc/")) and any(matches(pattern, path) for pattern in _SYSTEM_FILES)


def secret_read(access: Access) -> str:
    """The secret file that reading `access` shows, or the empty string. A folder called `.env` is no such file."""
    if name := next(filter(is_secret_name, access.names), None):
        return name
    is_named_like_one = is_secret(access.location) or is_secret(access.resolved)
    if is_named_like_one and (in_secret_folder(access.resolved) or not os.path.isdir(access.resolved)):
        return str(access)
    return ""


def holds_system_secrets(folder: str) -> bool:
    folder = folder.lower().removeprefix("/private").rstrip("/") + "/"
    return folder.startswith("/proc/") or any(path.startswith(folder) for path in (*_FOLDERS, *_SYSTEM_FILES))


def _is_doubtful(path: str) -> bool:
    name = path.rpartition("/")[2]
    suffix = name.rpartition(".")[2] if "." in name.lstrip(".") else ""
    is_data = suffix in _DATA_SUFFIXES and (suffix or "_" in name) and "*" not in name
    has_word = is_data and any(word in name for word in _DOUBTFUL_WORDS) and _PLACEHOLDERS.isdisjoint(name.split("."))
    return bool(has_word) or path.endswith(_DOUBTFUL_ENDINGS) or name.startswith("krb5cc")


def aims_at_secret(glob: str) -> bool:
    """Whether a glob singles out a secret file. `*` and `*.json` do not, although they may match one."""
    before, brace, rest = glob.lower().partition("{")
    choices, closer, after = rest.partition("}")
    if brace and closer:
        return "{" in rest or any(aims_at_secret(before + choice + after) for choice in choices.split(","))
    if is_secret(f"/{glob.lstrip('/')}") or _is_doubtful(glob.lower()):
        return True
    pattern = widen_brackets(glob.lower())
    if not has_wildcard(pattern):
        return False
    name = pattern.rpartition("/")[2]
    is_generic = name.strip("*") in ("", ".json", ".yaml", ".yml", ".toml") or name == "*.*"
    if not is_generic and any(matches(name, secret) for secret in (*_NAMES, *_SAMPLES)):
        return True
    system_files = (each.replace("/*/", "/1/").replace("*", "") for each in _SYSTEM_FILES)
    return any(pattern.count("/") == each.count("/") and matches(pattern, each) for each in system_files)
