"""Which files and folders hold secrets. Names are compared in lower case, as macOS compares them."""

from __future__ import annotations

import os

from ..model.effects import Access
from ..model.settings import team_secrets
from ..model.tags import traces
from ..model.wildcards import has_wildcard, matches, widen_brackets

_NAMES = frozenset(
    """.env .envrc .flaskenv .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .s3cfg .boto .htpasswd .vault-token
    .git-credentials .dockercfg .secrets .claude.json .credentials.json credentials credentials.json credentials.toml
    credentials.tfrc.json application_default_credentials.json secrets.json secrets.yaml secrets.yml secrets.toml
    kubeconfig id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk .terraformrc terraform.rc .dockerconfigjson
    .mylogin.cnf .pg_service.conf pgpass.conf .authinfo .msmtprc .fetchmailrc .passwd-s3fs .smbcredentials rclone.conf
    .rclone.conf .databrickscfg .sentryclirc .renviron .credentials credentials.yml credentials.yaml credentials.csv
    credentials.xml credentials.db accesstokens.json rootkey.csv key.properties keystore.properties signing.properties
    secrets.properties settings-security.xml k3s.yaml rke2.yaml talosconfig acme.json .secret .htdigest htpasswd
    wallet.dat secring.gpg""".split()
)
_STARTS = tuple(
    ".env. .env- .env_ .envrc. .dev.vars. id_rsa id_dsa id_ed25519 id_ecdsa .vault_pass .vault-pass".split()
)
_JSON_STARTS = ("service-account", "service_account", "serviceaccount", "client_secret")
_ENDINGS = tuple(
    """.env .pem .key .p8 .p12 .pfx .jks .keystore .ppk .kdbx .keytab .tfstate .pk8 .pkcs8 .pkcs12 .jceks .bks .ovpn
    .kubeconfig .keychain .keychain-db .publishsettings .agekey
    .jwk .snk accesskeys.csv _credentials.csv""".split()
)
_PLACEHOLDERS = frozenset("example examples sample template tpl tmpl dist defaults schema pub md ts".split())
# What is put after a file's name to make a copy of it, as are a date and a number.
_COPY_MARKS = frozenset(
    """bak bk bkp backup old orig original save saved prev previous copy tmp temp new swp swo rej disabled local
    gz bz2 xz zst lz4 z br b64 base64 txt dec decrypted plain dpkg rpmsave rpmnew""".split()
)

_FOLDERS = tuple(
    f"/{folder}/"
    for folder in """.ssh .aws .gnupg .kube .azure .secrets .password-store .config/gcloud .config/gh .config/op
    library/keychains run/secrets etc/ssl/private etc/wireguard etc/sudoers.d etc/letsencrypt etc/kubernetes
    etc/networkmanager/system-connections .oci .config/doctl .config/hcloud .config/glab-cli .config/sops
    .config/rclone .config/stripe .local/share/keyrings etc/rancher etc/pki/tls/private etc/openvpn""".split()
)
_PUBLIC_IN_SECRET_FOLDERS = ("/.ssh/known_hosts", "/.ssh/config", "/.ssh/authorized_keys", "/.aws/config", ".pub")
# Files with an ordinary name, in which a tool keeps its login.
_LOGINS = tuple(
    f"/{path}"
    for path in """.docker/config.json containers/auth.json composer/auth.json .composer/auth.json .codex/auth.json
    pypoetry/auth.toml com.vercel.cli/auth.json .m2/settings.xml .fly/config.yml .config/hub huggingface/token
    .kaggle/kaggle.json .wrangler/config/default.toml configstore/firebase-tools.json .gemini/oauth_creds.json
    .config/netlify/config.json .doppler/.doppler.yaml .supabase/access-token""".split()
)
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
_DOUBTFUL_WORDS = tuple(
    """secret credential creds password passwd passphrase token kubeconfig private_key private-key privatekey privkey
    -key. _key. apikey api_key api-key keyfile adminsdk auth. vault. cookies. private. pgpass
    kube_config kube-config keypair mnemonic recovery-codes recovery_codes""".split()
)
_DATA_SUFFIXES = frozenset(
    "json jsonc yaml yml toml ini cfg conf config cnf txt asc gpg properties csv xml plist xcconfig hcl der".split()
)
_DOUBTFUL_NAMES = frozenset(
    """.yarnrc.yml .yarnrc key.json keys.json keys.txt sa.json local.settings.json wp-config.php local_settings.py
    .mcp.json nuget.config pip.conf .gitcookies .histfile sentry.properties admin.conf wg0.conf sftp.json
    sftp-config.json .ftpconfig profiles.yml connections.toml env.local env.prod env.production env.staging""".split()
)
_DOUBTFUL_ENDINGS = tuple(
    """.tfvars .tfvars.json .pkrvars.hcl .tfplan /tfplan .tfbackend .secret .secret.exs .secrets .token _history
    /etc/environment /.git/config /.bundle/config .pubxml.user .postman_environment.json .env.json .har""".split()
)
_DOUBTFUL_FOLDERS = ("secrets", "credentials", "private-keys")
_PUBLIC_CERTIFICATES = ("cert.pem", "ca.pem", "chain.pem", "bundle.pem", "public.pem", "pub.pem")
# What a glob is tried on, beside the names above.
_SAMPLES = (".env.local", ".env.production", "server.pem", "server.key")
_COMMON_SUFFIXES = ("", *".json .yaml .yml .toml .xml .csv .conf .properties .db .dat .rc".split())


@traces(spec="055", story="US-012", reqs=["REQ-055-347"])
def _is_named_by_the_team(path: str) -> bool:
    if not team_secrets:
        return False
    from .patterns import matches_file

    return any(matches_file(each, team_secrets) for each in _originals(path.lower()))


def is_secret_name(name: str) -> bool:
    if _is_named_by_the_team(f"/{name}"):
        return True
    return any(map(_is_secret_original, _originals(name.lower())))


def _originals(path: str) -> list[str]:
    """The path, and those of which it may be a backup or a packed copy: `a.key.bak.gz`, `a.key.bak`, `a.key`."""
    paths = [path]
    folder, slash, name = path.rpartition("/")
    name = name.strip("#~")
    while len(paths) < 12:
        if folder + slash + name != paths[-1]:
            paths.append(folder + slash + name)
        end = max(map(name.rfind, ".-_ "))
        mark = name[end + 1 :].strip("()")
        if end < 1 or not (mark in _COPY_MARKS or mark[:1].isdigit() or mark.rstrip("0123456789") in ("bak", "old")):
            break
        name = name[:end]
        if mark in ("swp", "swo"):  # vim hides its copy
            paths.append(folder + slash + name.removeprefix("."))
    return paths


def _is_secret_original(name: str) -> bool:
    if name in _NAMES or name.endswith(_PUBLIC_CERTIFICATES):
        return name in _NAMES
    if not _PLACEHOLDERS.isdisjoint(name.replace("-", ".").replace("_", ".").split(".")[-2:]):
        return name.endswith(_ENDINGS[1:])
    return name.startswith(_STARTS) or name.endswith(_ENDINGS) or (name.startswith(_JSON_STARTS) and ".json" in name)


def in_secret_folder(path: str) -> bool:
    path = path.lower() + "/"
    return any(map(path.__contains__, _FOLDERS)) or _is_named_by_the_team(path)


def is_secret(path: str) -> bool:
    """Whether the file at this absolute path holds a secret."""
    if _is_named_by_the_team(path):
        return True
    path = path.lower().removeprefix("/private")
    if any(_is_secret_original(each.rpartition("/")[2]) or each.endswith(_LOGINS) for each in _originals(path)):
        return True
    if in_secret_folder(path):
        return not path.endswith(_PUBLIC_IN_SECRET_FOLDERS)
    return path.startswith(("/etc/", "/proc/")) and any(matches(pattern, path) for pattern in _SYSTEM_FILES)


def secret_read(access: Access) -> str:
    """The secret file that reading `access` shows, or the empty string. A folder called `.env` is no such file."""
    for glob in access.names:
        if any(is_secret_name(name) or is_secret(f"{access.location}/{name}") for name in (glob, glob.strip("*"))):
            return glob
    is_named_like_one = is_secret(access.location) or is_secret(access.resolved)
    if is_named_like_one and (in_secret_folder(access.resolved) or not os.path.isdir(access.resolved)):
        return str(access)
    return ""


def holds_system_secrets(folder: str) -> bool:
    folder = folder.lower().removeprefix("/private").rstrip("/") + "/"
    return folder.startswith("/proc/") or any(path.startswith(folder) for path in (*_FOLDERS, *_SYSTEM_FILES))


def _is_doubtful(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    if name in _DOUBTFUL_NAMES or path.endswith(_DOUBTFUL_ENDINGS) or name.startswith("krb5cc"):
        return True
    suffix = name.rpartition(".")[2] if "." in name.lstrip(".") else ""
    if (suffix and suffix not in _DATA_SUFFIXES) or "*" in name or not _PLACEHOLDERS.isdisjoint(name.split(".")):
        return False
    has_word = any(word in f"{name}." for word in _DOUBTFUL_WORDS) or folder.rpartition("/")[2] in _DOUBTFUL_FOLDERS
    if not has_word or path.endswith("/etc/passwd"):
        return False
    # A bare word such as `auth` or `tokens` usually names a folder of source code.
    is_bare = name.isalpha() and name not in ("token", "password", "secret", "apikey")
    return os.path.isfile(path) if is_bare else bool(suffix) or not os.path.isdir(path)


def aims_at_secret(glob: str) -> bool:
    """Whether a glob singles out a secret file. `*` and `*.json` do not, although they may match one."""
    before, brace, rest = glob.lower().partition("{")
    choices, closer, after = rest.partition("}")
    if brace and closer:
        return "{" in rest or any(aims_at_secret(before + choice + after) for choice in choices.split(","))
    if is_secret(f"/{glob.lstrip('/')}") or any(map(_is_doubtful, _originals(glob.lower()))):
        return True
    pattern = widen_brackets(glob.lower())
    if not has_wildcard(pattern):
        return False
    name = pattern.rpartition("/")[2]
    is_generic = name.strip("*") in _COMMON_SUFFIXES or name == "*.*"
    if not is_generic and any(matches(name, secret) for secret in (*_NAMES, *_SAMPLES)):
        return True
    system_files = (each.replace("/*/", "/1/").replace("*", "") for each in _SYSTEM_FILES)
    return any(pattern.count("/") == each.count("/") and matches(pattern, each) for each in system_files)
