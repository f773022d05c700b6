"""Secret managers, password stores and keychains. Listing names is left to the client; printing a value is asked."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, Program, changing, dangerous
from .phrases import service, tool

_SECRET_VARIABLES = ("token", "secret", "password", "passwd", "credential", "_key", "apikey", "database_url", "_dsn")
_OPENSSL = """rsa dsa ec pkey pkcs7 pkcs8 pkcs12 req ca crl enc base64 dgst rand genrsa genpkey gendsa ecparam dhparam
    asn1parse pkeyutl rsautl smime cms aes-256-cbc"""
_PUBLIC_VARIABLES = "PATH HOME SHELL USER LANG TERM PWD EDITOR TMPDIR JAVA_HOME GOPATH VIRTUAL_ENV NODE_ENV AWS_PROFILE"


def _print_variables(call: Call, parsed: Parsed) -> None:
    if any(word in name.lower() for name in parsed.operands for word in _SECRET_VARIABLES):
        call.hazard(Hazard.PRINT_SECRET)
    elif not parsed.operands or not all(name in _PUBLIC_VARIABLES.split() for name in parsed.operands):
        call.unknown("`printenv` may print a secret")


def _key_file(call: Call, parsed: Parsed) -> None:
    """`-l` and `-y` print only what is public about a key. Otherwise the file is made anew."""
    if not parsed.has("-l", "-y"):
        call.unknown("`ssh-keygen` makes or changes a key")
        for file in parsed.values("-f") if not parsed.has("-R", "-F") else []:
            call.writes(file)
    elif parsed.has("-y") or not parsed.has("-f"):
        call.unknown("`ssh-keygen` may open a private key")
    else:
        call.reads(parsed.values("-f")[-1])


def _needs_option(call: Call, parsed: Parsed) -> None:
    if not parsed.options or parsed.operands:
        call.unknown(f"`{call.run}` is not known to be read-only")


def _certificate(call: Call, parsed: Parsed) -> None:
    _needs_option(call, parsed)
    call.withhold_if(parsed.values("-in"), ":", why="may be an address")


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
    Program(
        "printenv",
        then=_print_variables,
        note="A common variable such as `PATH`. A name like that of a secret falls under the rule `print-secret`.",
    ),
    Program("ssh-keygen", "-l -f= -E=", "-y -R= -F= -t= -C= -N= -b=", then=_key_file, note="`-l` for a public key."),
    Program("ssh-add", "-l -L", then=_needs_option, note="With `-l` or `-L`."),
    Program(
        "openssl",
        read_only=False,
        queries="version",
        commands=[
            Program(
                "x509",
                "-in=read -noout -text -subject -issuer -dates -enddate -startdate -serial -fingerprint -sha256 -ext=",
                "-out=write",
                clusters=False,
                then=_certificate,
            ),
            changing(_OPENSSL, "-in=read -out=write", clusters=False),
        ],
    ),
    dangerous("kubeseal", Hazard.PRINT_SECRET, when="--recovery-unseal"),
]
