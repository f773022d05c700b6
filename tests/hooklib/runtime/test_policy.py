import os
import runpy
import shlex
from unittest import mock

import pytest

from hooklib import Event
from hooklib.runtime.policy import HookPolicy, load_policy
from support.deployed import HookCopy, decision, output
from support.shell import HOME, HOOKS, PROJECT, payload

DECIDE = {name: runpy.run_path(str(HOOKS / f"{name}.py"))["decide"] for name in ("intercept_bash", "bash_authorize")}


def rule(verdict, match, trial=False):
    return {
        "id": f"team-{verdict}",
        "match": [shlex.split(match)],
        "verdict": verdict,
        "message": "Why.",
        "trial": trial,
    }


def settle(command, hook="bash_authorize", rules=(), event="PreToolUse", **entry):
    """The verdict, and what a trial would have done."""
    policy = {**load_policy(), "rules": list(rules)}
    policy["hooks"][hook].update(entry)
    with mock.patch.dict(os.environ, HOME=HOME, CLAUDE_PROJECT_DIR=PROJECT):
        answer = HookPolicy(policy, hook).settle(DECIDE[hook], Event({**payload(command), "hook_event_name": event}))
    return tuple(each.verdict if each else "passthrough" for each in (answer.decision, answer.on_trial))


@pytest.mark.traces("REQ-018-004")
def test_the_strictest_part_decides():
    lines = ["ls", "ls; make", "ls; make; git push", "git push; rm -rf ~; ls"]
    assert [settle(line)[0] for line in lines] == ["allow", "passthrough", "ask", "deny"]


@pytest.mark.traces("REQ-055-001")
@pytest.mark.parametrize(
    ("command", "hook", "entry", "expected"),
    [
        ("git push", "bash_authorize", {"verdicts": {"git-push": "deny"}}, "deny"),
        ("git push", "bash_authorize", {"verdicts": {"git-push": "passthrough"}}, "passthrough"),
        ("git push; rm -r x", "bash_authorize", {"verdicts": {"git-push": "passthrough"}}, "ask"),
        ("cat .env", "bash_authorize", {"verdicts": {"read-secret": "passthrough"}}, "passthrough"),
        ("cat ~/notes/a", "bash_authorize", {"settings": {"readable": ["~/notes"]}}, "allow"),
        ("cat /etc/hosts", "bash_authorize", {"settings": {"readable": []}}, "passthrough"),
        ("curl https://example.com", "bash_authorize", {"settings": {"network_reads": False}}, "passthrough"),
        ("rm x", "intercept_bash", {"verdicts": {"delete": "ask"}}, "ask"),
        ("rm x; echo > a.py", "intercept_bash", {"verdicts": {"delete": "passthrough"}}, "deny"),
        ("echo > a.py", "intercept_bash", {"settings": {"guarded": ["docs/*.txt"]}}, "passthrough"),
        ("echo > docs/a.txt", "intercept_bash", {"settings": {"guarded": ["docs/*.txt"]}}, "deny"),
        ("echo > docs/a.txt", "intercept_bash", {"settings": {"guarded": ["docs/**/*.txt"]}}, "deny"),
        ("echo > docs/x/y/a.txt", "intercept_bash", {"settings": {"guarded": ["docs/**/a.txt"]}}, "deny"),
        ("echo > docs/ba.txt", "intercept_bash", {"settings": {"guarded": ["docs/**/a.txt"]}}, "passthrough"),
        ("echo > docs/a.txt", "intercept_bash", {"settings": {"guarded": ["./docs/*.txt"]}}, "deny"),
        ("echo > docs/a.txt", "intercept_bash", {"settings": {"guarded": ["docs/"]}}, "deny"),
        ("echo > a.txt", "intercept_bash", {"settings": {"guarded": ["**/*.{csv,t{x,s}t}"]}}, "deny"),
        ("echo > a.log", "intercept_bash", {"settings": {"guarded": ["*.{csv,txt}"]}}, "passthrough"),
        ("cat ~/notes/a", "bash_authorize", {"settings": {"readable": ["~/{src,notes}/**"]}}, "allow"),
        ("echo > ~/scratch/a.py", "intercept_bash", {"settings": {"scratch": ["~/scratch/"]}}, "passthrough"),
        ("echo > /tmp/claude-1/a.py", "intercept_bash", {"settings": {"scratch_escape": []}}, "deny"),
        ("rm -r /tmp/claude-1/a", "intercept_bash", {"settings": {"scratch_escape": ["delete"]}}, "passthrough"),
        (
            "find /tmp/claude-1 -name a -delete",
            "intercept_bash",
            {"settings": {"scratch_escape": ["delete"]}},
            "passthrough",
        ),
        ("rm /tmp/claude-1/a b", "intercept_bash", {"settings": {"scratch_escape": ["delete"]}}, "deny"),
        ("ls | xargs rm /tmp/claude-1/a", "intercept_bash", {"settings": {"scratch_escape": ["delete"]}}, "deny"),
        (
            "sed -i '' 1d /tmp/claude-1/a",
            "intercept_bash",
            {"settings": {"scratch_escape": ["in-place"]}},
            "passthrough",
        ),
        (
            "python3 -c \"open('/tmp/claude-1/a', 'w')\"",
            "intercept_bash",
            {"settings": {"scratch_escape": ["inline-code"]}},
            "passthrough",
        ),
    ],
)
def test_the_team_s_settings_and_verdicts_hold(command, hook, entry, expected):
    assert settle(command, hook, **entry)[0] == expected


@pytest.mark.traces("REQ-020-142")
@pytest.mark.parametrize(
    ("command", "hook", "verdicts", "expected"),
    [
        ("ls", "bash_authorize", {}, "passthrough"),
        ("git push", "bash_authorize", {}, "passthrough"),
        ("git push", "bash_authorize", {"git-push": "deny"}, "deny"),
        ("rm x", "intercept_bash", {"delete": "ask"}, "deny"),
        ("echo " + "{a,b}" * 40, "intercept_bash", {}, "deny"),
    ],
)
def test_in_a_skill_nobody_can_be_asked(command, hook, verdicts, expected):
    assert settle(command, hook, event="PreSkillShellCommand", verdicts=verdicts)[0] == expected


@pytest.mark.traces("REQ-055-004")
@pytest.mark.parametrize(
    ("match", "command", "matches"),
    [
        ("terraform apply", "terraform -chdir=x apply -auto-approve", True),
        ("terraform apply", "timeout 60 /usr/local/bin/terraform apply", True),
        ("terraform apply", "cd x && bash -c 'terraform apply'", True),
        ("terraform apply", "git commit -m 'terraform apply'", False),
        ("terraform apply", "terraform plan apply", False),
        ("pip install", "python3 -m pip install x", True),
        ("pip install", "pip3.12 --quiet install x", True),
        ("pip install", "uv run pip install x", True),
        ("pip install", "uv pip install x", False),
        ("kubectl delete", "kubectl -n prod delete pod a", True),
        ("kubectl delete", "kubectl -n delete get pods", False),
        ("deployer release prod", "deployer --region eu release prod", True),
        ("git clean --force -x", "git -C a clean -dxf", True),
        ("git clean --force -x", "git clean -f", False),
        ("rm -rf", "rm --force -R a", True),
        ("tool -xy", "tool -y -x", True),
        ("git push --force", "git push --forc", True),
        ("make deploy", "make lint deploy", True),
        ("terraform apply", "aws-vault exec prod -- terraform apply", True),
        ("terraform apply", "git log -- terraform apply", False),
        ("git push --force", "git push origin main -f", True),
        ("terraform apply -auto-approve", "terraform apply --auto-approve", True),
        ("terraform apply --auto-approve", "terraform apply -auto-approve=true", True),
        ("terraform apply -auto-approve", "terraform apply", False),
        ("./scripts/deploy.sh prod", "bash -eo pipefail scripts/deploy.sh prod", True),
        ("./scripts/deploy.sh", ". scripts/deploy.sh", True),
        ("./scripts/deploy.sh", "source scripts/deploy.sh", True),
        ("./scripts/deploy.sh", "bash -n scripts/deploy.sh", False),
        ("./scripts/deploy.sh", "bash lint.sh scripts/deploy.sh", False),
        ("./manage.py flush", "uv run python3.12 -u manage.py flush", True),
        ("./manage.py", "python3 -m ruff manage.py", False),
        ("./deploy.sh", "bash -o errexit -O extglob deploy.sh", True),
        ("./deploy.py", "python3 -W ignore -X dev deploy.py", True),
        ("./deploy.rb", "ruby -I lib deploy.rb", True),
        ("./deploy.js", "node -r dotenv/config deploy.js", True),
        ("./deploy.js", "node -c deploy.js", False),
        ("./deploy.py", "python3 -um ruff deploy.py", False),
        ("./deploy.sh", "perl -ne print deploy.sh", False),
        ("kubectl apply --context=prod", "kubectl --context prod apply -f a", True),
        ("kubectl apply --context prod", "kubectl apply --context=test -f a", False),
        ("kubectl --namespace production", "kubectl scale deploy/web --namespace production", True),
        ("kubectl --namespace production", "kubectl scale deploy/web -n=production", True),
        ("kubectl --namespace production", "kubectl set image deploy/web a=b -nproduction", True),
        ("kubectl --namespace production", "kubectl scale deploy/production --namespace staging", False),
        ("kubectl --selector app=db", "kubectl get pods -l app=db", True),
        ("deployer --env prod", "deployer release web --env prod", True),
        ("deployer --env prod", "deployer release web --env=prod", True),
        ("deployer --env prod", "deployer release prod --env test", False),
        ("deployer --quiet release", "deployer release --quiet", True),
        ("helm --namespace production", "helm upgrade web chart -ojson -n production", True),
        ("helm upgrade --force", "helm upgrade web chart -ojson --force", True),
        ("helm upgrade web", "helm upgrade -ojson web chart", True),
        ("kubectl --namespace production", "kubectl scale deploy -Rn production", True),
        ("git -c", "git switch -c fix", False),
        ("head -2", "head -20 a", False),
        ("find -delete", "find . -name a -delete", True),
        ("find -delete", "find . -type d -links 2", False),
    ],
)
def test_a_denial_matches_the_analysed_command(match, command, matches):
    assert (settle(command, rules=[rule("deny", match)])[0] == "deny") == matches


@pytest.mark.traces("REQ-025-410")
@pytest.mark.traces("REQ-055-005")
@pytest.mark.parametrize(
    ("match", "command", "expected"),
    [
        ("make lint", "make lint", "allow"),
        ("make lint", "cd sub && timeout 60 make -s lint 2>&1 | tail", "allow"),
        ("make lint", "make lint && make install", "passthrough"),
        ("make lint", "make lint install", "passthrough"),
        ("make lint", "make lint SHELL=./x", "passthrough"),
        ("make lint", "make -f other.mk lint", "passthrough"),
        ("make lint", "make lint $more", "passthrough"),
        ("make lint", "cd /tmp/other && make lint", "passthrough"),
        ("make lint", "./make lint", "passthrough"),
        ("cat", "cat ~/Documents/tax.txt", "passthrough"),
        ("uv run pytest", "uv run pytest -q -k name tests/a.py", "allow"),
        ("uv run pytest", "uv run --with other pytest", "passthrough"),
        ("uv run", "uv run rm a", "passthrough"),
        ("python3 -m pytest", "python3 -m pytest -q", "allow"),
        ("make lint", "make lint --dir=sub", "passthrough"),
        ("npm test", "npm test --script-shell=/tmp/x", "passthrough"),
        ("pytest", "pytest --basetemp ~", "passthrough"),
        ("pytest", "pytest --basetemp=.git", "passthrough"),
        ("pytest", "pytest --basetemp .gi[t]", "passthrough"),
        ("pytest", "pytest -o cache_dir=.git/x", "passthrough"),
        ("pytest", "pytest --junitxml=uv.lock", "passthrough"),
        ("pytest", "pytest --junitxml=out/report.xml -k test_token", "allow"),
        ("ruff check", "ruff check -o .claude/settings.json", "passthrough"),
        ("prettier", "prettier --write *.json", "passthrough"),
        ("ruff check", "ruff check .env", "passthrough"),
        ("ruff check", "ruff check .en*", "passthrough"),
        ("ruff check", "ruff check . src/*.py .github", "allow"),
        ("tool", "tool -o/etc/motd", "passthrough"),
        ("tool .env", "tool .env", "allow"),
        ("terraform plan", "terraform plan -out=.git/config", "passthrough"),
        ("go test", "go test -exec 'rm -rf ~'", "passthrough"),
        ("go test", "go test -run TestShell ./...", "allow"),
        ("git fetch", "git fetch --upload-pack=./x origin", "passthrough"),
        ("git commit", "git commit -am 'Add a parser'", "allow"),
        ("git commit", "git -c core.editor=x commit", "passthrough"),
        ("git fetch", "git -C ../other fetch", "passthrough"),
        ("cp", "cp a b", "allow"),
        ("cp", "cp a ~/.bashrc", "passthrough"),
        ("tool lint", "tool --config lint deploy", "passthrough"),
        ("./scripts/check.sh", "scripts/check.sh --fast", "allow"),
        ("./scripts/check.sh", "cd vendor && ./scripts/check.sh", "passthrough"),
        ("kubectl apply --dry-run", "kubectl apply --dry-run -f a.yml", "allow"),
        ("kubectl apply --dry-run", "kubectl apply -f a.yml --dry-run=client", "allow"),
        ("kubectl apply --dry-run", "kubectl apply -f a.yml --dry-run=none", "ask"),
        ("kubectl apply --dry-run", "kubectl apply -f a.yml --dry-run=0", "ask"),
        ("kubectl apply --dry-run", "kubectl apply -f a.yml --dry-run=", "ask"),
        ("kubectl apply --dry-run", "kubectl apply --dry-run=client --dry-run=none", "ask"),
        ("kubectl apply --dry-run=client", "kubectl apply --dry-run=client --dry-run=none", "ask"),
        ("kubectl apply -n test", "kubectl apply -n test -f a.yml", "allow"),
        ("kubectl apply -n test", "kubectl apply -n test -f a.yml --namespace production", "ask"),
        ("kubectl", "kubectl apply -f a.yml", "ask"),
        ("kubectl apply -n test", "kubectl apply -n test -f a.yml; terraform apply", "ask"),
        ("deployer --dry-run", "deployer --dry-run=true", "allow"),
        ("deployer --dry-run", "deployer --dry-run=never", "passthrough"),
        ("deployer --dry-run", "deployer --dry-run false", "passthrough"),
        ("deployer --dry-run", "deployer --dry-run --no-dry-run", "passthrough"),
        ("deployer --dry-run", "deployer --dry-run never", "passthrough"),
        ("npm publish --dry-run", "npm publish --dry-run", "allow"),
        ("npm publish --dry-run", "npm publish --dry-run false", "ask"),
        ("rsync --dry-run", "rsync --dry-run --no-dry-run -a a/ b/", "passthrough"),
        ("npm install --dry-run lodash", "npm install --dry-run lodash --no-dry-run", "passthrough"),
        ("terraform apply -refresh-only", "terraform apply -refresh-only --refresh-only=false", "ask"),
        ("helm upgrade --dry-run", "helm upgrade web chart --dry-run -ojson --dry-run=none", "passthrough"),
        ("npm test --prefix", "npm test --prefix ../other", "passthrough"),
    ],
)
def test_an_allow_covers_only_its_own_part(match, command, expected):
    assert settle(command, rules=[rule("allow", match)])[0] == expected


@pytest.mark.traces("REQ-055-007")
@pytest.mark.parametrize(
    ("match", "command", "expected"),
    [
        ("make lint", "make lint > out.txt", "passthrough"),
        ("make lint", "CC=./x make lint", "passthrough"),
        ("make lint", "make lint &", "passthrough"),
        ("make lint", "sudo make lint", "ask"),
        ("make lint", "make lint; rm -rf ~", "deny"),
        ("rm", "rm -rf /", "deny"),
    ],
)
def test_an_allow_lifts_no_denial_prompt_or_gate(match, command, expected):
    assert settle(command, rules=[rule("allow", match)])[0] == expected


@pytest.mark.traces("REQ-055-003")
@pytest.mark.parametrize(
    ("command", "options", "expected"),
    [
        ("rm -rf ~", {"trial": True}, ("passthrough", "deny")),
        ("git push; rm -rf ~", {"trial_rules": ["delete-vital"]}, ("ask", "deny")),
        ("git push; rm -rf ~", {"trial_rules": ["git-push"]}, ("deny", "passthrough")),
        ("ls", {"rules": [rule("deny", "ls", trial=True)]}, ("allow", "deny")),
        ("make lint", {"rules": [rule("allow", "make lint", trial=True)]}, ("passthrough", "allow")),
    ],
)
def test_a_trial_decides_nothing(command, options, expected):
    assert settle(command, **options) == expected


@pytest.mark.traces("REQ-055-003", "REQ-055-006")
def test_a_trial_tells_the_user_and_the_project_s_own_policy_is_ignored(tmp_path):
    project = HookCopy(tmp_path / "project")
    project.configure("intercept_bash", verdicts={"delete": "passthrough"})
    deployed = HookCopy(tmp_path / "deployed")
    environment = {**os.environ, "CLAUDE_PROJECT_DIR": str(project.folder.parent), "PYTHONPATH": str(project.folder)}
    event = payload("rm x", cwd=project.folder)
    assert decision(deployed.call("intercept_bash", event, cwd=project.folder, env=environment)) == "deny"
    deployed.configure("intercept_bash", trial=True)
    told = "[intercept_bash/delete] Trial: would deny. `rm` deletes `x`."
    assert output(deployed.call("intercept_bash", event)) == {"systemMessage": told}


def message(text, opening="<<'EOF'"):
    return f'git commit -m "$(cat {opening}\n{text}\nEOF\n)"'


@pytest.mark.traces("REQ-055-005", "REQ-055-007")
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (message("Fix parse()\n\n- It no longer runs `rm` on $HOME/.env\n\nSee [it](https://a.example/.git)"), "allow"),
        (message("Fix it", "<<EOF"), "allow"),
        (message("Fix $(date)", "<<EOF"), "passthrough"),
        (message("Fix $TOKEN", "<<EOF"), "passthrough"),
        (message("Fix it", "<<'EOF' - notes.txt"), "passthrough"),
        (message("Fix it", "<<'EOF' > notes.txt"), "passthrough"),
        (message('1) "; touch x; "'), "passthrough"),
        (message("Fix it") + " --no-verify", "ask"),
    ],
)
def test_a_substitution_of_literal_text_is_lifted(command, expected):
    assert settle(command, rules=[rule("allow", "git commit")])[0] == expected


@pytest.mark.traces("REQ-055-007")
@pytest.mark.parametrize("command", ["CI=1 ls", 'ls "$(echo src)"'])
def test_no_gate_is_lifted_on_a_line_that_no_allow_rule_matches(command):
    assert settle(command, rules=[rule("allow", "make lint")])[0] == "passthrough"


@pytest.mark.traces("REQ-025-310")
@pytest.mark.parametrize(
    ("verdicts", "command", "expected"),
    [
        ({"git-push": "passthrough"}, "git push origin fix", "allow"),
        ({"git-push": "passthrough"}, "git push origin --force", "ask"),
        ({"git-push": "deny"}, "git push origin --force", "deny"),
        ({"git-push": "deny"}, "git push origin :fix", "deny"),
        ({"force-push": "passthrough"}, "git push origin --force", "ask"),
    ],
)
def test_forced_pushes_have_a_rule_of_their_own(verdicts, command, expected):
    assert settle(command, rules=[rule("allow", "git push origin")], verdicts=verdicts)[0] == expected
