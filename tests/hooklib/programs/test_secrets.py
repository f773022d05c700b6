"""Secret files under their usual names and as copies, and what `network_reads = false` keeps at home."""

import shlex

import pytest

from hooklib.model.settings import Settings
from hooklib.rules.approval import objections
from support.shell import effects, verdict

SECRET = """certs/server.key.bak credentials.json.bak config/secrets.yaml.orig terraform.tfstate.1700000000.backup
    terraform.tfstate.backup prod.env.2024-01-31 .npmrc.old .netrc_backup tls.key.b64 '#.pgpass#' .secrets.yml.swp
    'server.pem copy' prod.kubeconfig /etc/rancher/k3s/k3s.yaml deploy_accessKeys.csv .vault_pass .vault-password.txt
    .terraformrc .dockerconfigjson android/key.properties .docker/config.json.bak .m2/settings.xml client.ovpn
    .dev.vars.production"""
DOUBTFUL = """infra/prod.auto.tfvars.json prod.tfvars.bak secrets/db.yaml config/prod.secret.exs group_vars/vault.yml
    api-keys.json .token wp-config.php local.settings.json passwords.csv tokens.json.old deploy-key
    env.production private.asc"""
PUBLIC = """.env.example.bak terraform.tfvars.example src/auth/credentials.py docs/secrets.md deploy_key.pub.old
    cert.pem.bak app.log.1 settings.xml src/secrets/index.ts keyboard.json notes-2024.txt *.xml
    /etc/passwd"""


@pytest.mark.traces("REQ-025-400")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (name, expected)
        for names, expected in ((SECRET, "ask"), (DOUBTFUL, "passthrough"), (PUBLIC, "allow"))
        for name in shlex.split(names, posix=False)
    ],
)
def test_a_file_is_known_by_its_name(name, expected):
    assert verdict(f"cat {name}") == expected


@pytest.mark.traces("REQ-025-400")
def test_a_bare_word_is_doubtful_as_a_file_and_not_as_a_folder(tmp_path):
    (tmp_path / "tokens").touch()
    (tmp_path / "auth").mkdir()

    assert verdict("cat tokens", cwd=tmp_path) == "passthrough"
    assert verdict("grep -r x auth", cwd=tmp_path) == "allow"


def is_approved_offline(command):
    return not list(objections(effects(command), Settings({"readable": [], "network_reads": False}, [], "team")))


LOOKUPS = """gh pr list, gh api user, gh search code a, npm view a, npm search a, npm outdated, pnpm view a,
    yarn info a, bun pm view a, pip index versions a, pip list --outdated, uv pip list --outdated, cargo search a,
    go list -m example.com/a@latest, go list -m -u all, go doc example.com/a, docker search a, brew info a,
    helm search hub a, kubectl get pods a, aws s3 ls s3://a, gcloud projects describe a, az group show -n a,
    git ls-remote origin a, git remote show origin, lsof -i @example.com, ss dst example.com, terraform state list,
    kubectl version"""
LOCAL = """npm ls, pip list, go list -m all, go list ./..., go doc fmt.Println, docker ps, brew list, gh --version,
    kubectl config current-context, helm search repo a, git remote -v, lsof -i :80, ss -ltn, kubectl version --client"""


@pytest.mark.traces("REQ-025-401")
@pytest.mark.parametrize("command", [each.strip() for each in LOOKUPS.split(",")])
def test_a_lookup_is_approved_only_with_network_reads(command):
    assert verdict(command) == "allow"
    assert not is_approved_offline(command)


@pytest.mark.traces("REQ-025-401")
@pytest.mark.parametrize("command", [each.strip() for each in LOCAL.split(",")])
def test_a_local_query_needs_no_network_reads(command):
    assert is_approved_offline(command)
