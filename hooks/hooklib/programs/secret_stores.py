"""Secret managers, password stores and keychains. Listing names is left to the client; printing a value is asked."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, changing, dangerous
from .phrases import service, tool

_SECRET_VARIABLES = ("token", "secret", "password", "passwd", "credential", "_key", "apikey", "database_url", "_dsn")


def _print_variables(call: Call, parsed: Parsed) -> None:
    if any(word in name.lower() for name in parsed.operands for word in _SECRET_VARIABLES):
        call.hazard(Hazard.PRINT_SECRET)


PROGRAMS = [
    service(
        "vault bao",
        "-format=",
        queries="version --version",
        lookups="status, secrets|auth|policy list",
        harmless="server, policy read|fmt, read sys/*, kv metadata get",
        dangers={
            Hazard.PRINT_SECRET: "read|unwrap, kv get, print token, token lookup, operator init|generate-root",
            Hazard.DEPLOY: "operator unseal|rekey|step-down",
        },
    ),
    service(
        "op",
        "--vault= --format=",
        lookups="whoami, account|vault|item list",
        wraps="run",
        harmless="signin|signout, inject -o|--out-file=*",
        dangers={
            Hazard.PRINT_SECRET: "read|inject, item|document get, get item|document",
            Hazard.GRANT_ACCESS: "item share",
        },
    ),
    service(
        "doppler",
        "-p|--project= -c|--config= --only-names",
        lookups="me|projects|configs|environments, secrets --only-names",
        wraps="run",
        harmless="setup, configure set|unset, secrets --only-names",
        dangers={Hazard.PRINT_SECRET: "secrets $, secrets get|download|substitute, configure get token"},
    ),
    service(
        "infisical chamber teller berglas akeyless bws",
        wraps="run, exec *",
        dangers={Hazard.PRINT_SECRET: "export|env|read|access|show, secrets $, secret list, list -e|--expand"},
    ),
    tool("aws-vault", wraps="exec *", dangers={Hazard.PRINT_SECRET: "export, login -s|--stdout"}),
    tool(
        "bw rbw lpass keepassxc-cli",
        dangers={Hazard.PRINT_SECRET: "get|show|export|unlock, list items", Hazard.TEARDOWN: "delete|rm"},
    ),
    tool(
        "pass gopass passage",
        harmless="ls|list|find|search|init|insert|add|edit|git|version|sync|mv|cp",
        dangers={Hazard.TEARDOWN: "rm|remove|delete", Hazard.PRINT_SECRET: "*"},
    ),
    tool(
        "sops",
        harmless="-i|--in-place, --output=*",
        wraps="exec-env|exec-file *",
        dangers={Hazard.PRINT_SECRET: "-d|--decrypt, decrypt"},
    ),
    tool("dotenvx", wraps="run", dangers={Hazard.PRINT_SECRET: "get|keypair, decrypt --stdout"}),
    tool("ansible-vault", dangers={Hazard.PRINT_SECRET: "view|decrypt"}),
    tool("git-crypt git-secret", dangers={Hazard.PRINT_SECRET: "export-key|cat", Hazard.GRANT_ACCESS: "add-gpg-user"}),
    dangerous("age rage", Hazard.PRINT_SECRET, "-i|--identity=", when="-d|--decrypt", unless="-o|--output="),
    tool(
        "gpg gpg2",
        "-k|--list-keys -K|--list-secret-keys --fingerprint --keyid-format= --with-colons",
        "-o|--output= -d|--decrypt -a|--armor",
        clusters=True,
        approves="... -k|-K|--fingerprint",
        dangers={
            Hazard.TEARDOWN: "--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key",
            Hazard.PRINT_SECRET: "--export-secret-keys|--export-secret-key|--export-secret-subkeys, -d",
        },
    ),
    tool(
        "security",
        "-v -p=",
        "-s= -a= -w -g -d",
        queries="",
        clusters=True,
        approves="find-identity|list-keychains|default-keychain",
        dangers={
            Hazard.PRINT_SECRET: "find-*-password -w|-g, dump-keychain|export",
            Hazard.TEARDOWN: "delete-*",
            Hazard.GRANT_ACCESS: "add-trusted-cert, authorizationdb write",
        },
    ),
    tool("secret-tool", dangers={Hazard.PRINT_SECRET: "lookup|search"}),
    tool(
        """keyring docker-credential-desktop docker-credential-osxkeychain docker-credential-pass
        docker-credential-ecr-login docker-credential-gcloud""",
        dangers={Hazard.PRINT_SECRET: "get"},
    ),
    changing("printenv", then=_print_variables, note="A name like that of a secret falls under `print-secret`."),
]
