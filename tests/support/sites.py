"""A small repository with one of everything that the site shows, and a reader for built pages."""

import json
from html.parser import HTMLParser

from support.git import commit
from support.repos import GUARD, HEADER, SPEC, Repo

MKDOCS = "site_name: Team hooks\ntheme: material\nplugins: [search, hookbook]\n"
AWKWARD = "rm <script>alert(1)</script> | `a` ``b`` {{ x }} &amp; *y* _z_ [l](u) \\\n\n\tEOF  --> :+1: </div>"


def refusing(word, message):
    """A shell hook that refuses any event that holds `word`."""
    return f"# Refuses {word}.\ncase $(cat) in *'{word}'*) echo \"{message}\" >&2; exit 2;; esac\n"


def simple_repo(root):
    """One shell guard, which needs no hooklib and so runs at once."""
    repo = Repo(root).hook("guard.sh", body=refusing("rm ", "[guard/delete] No."))
    return repo.write("docs/specs/001-guards.md", SPEC).ruling("RUL-001").write("mkdocs.yml", MKDOCS)


def _header(summary, status, rule, extra=""):
    on = 'on = [{ event = "PreToolUse", matcher = "Bash" }]'
    return (
        f'summary = "{summary}"\ntype = "block"\nstatus = "{status}"\n{on}\n{extra}\n[[rule]]\nsummary = "No."\n{rule}'
    )


def rich_repo(root):
    repo = Repo(root).guard().hooklib().write("mkdocs.yml", MKDOCS + "repo_url: https://github.com/team/hooks\n")
    commit(repo.root, "Add the guard")
    guard = (
        HEADER.replace("rulings", 'owners = ["@platform"]\nrelated = ["push"]\nlists_programs = true\nrulings')
        .replace('"RUL-001"', '"RUL-002"')
        .replace('["rm x"]', f'["rm x", {json.dumps(AWKWARD)}]')
    )
    guard += f"""\
instead = ["git rm x"]
misses = [{{ command = "sh clean.sh", why = "A <script> is not | opened." }}]
overblocks = [{{ command = {json.dumps(AWKWARD + "2")}, why = "It is `only` text." }}]

[settings.scratch]
default = ["/tmp/a"]
summary = "Where to write."
"""
    body = GUARD.replace("Keeps files safe.", "Keeps <path> safe, as RUL-002 says, in __init__ and a[0](x).")
    repo.hook("guard.py", guard, body)
    push = _header("Refuses pushes.", "active", 'id = "push"\nblocks = ["git push", "git psuh"]', 'owners = ["@web"]')
    repo.hook("push.sh", push, refusing("git push", f"[push/push] See {repo.root}/notes."))
    team = _header("Hosts the team's rules.", "active", 'id = "quiet"\npasses = ["ls"]\nblocks = ["mkfs"]')
    both = refusing("mkfs", "[bash_authorize/quiet] No.") + "\n"
    both = both.replace("esac", '*terraform*) echo "[bash_authorize/""no-apply] Use the pipeline." >&2; exit 2;; esac')
    repo.hook("bash_authorize.sh", team, both)
    idle = _header("Does nothing.", "active", 'id = "idle"\npasses = ["ls"]').replace('"block"', '"observe"')
    repo.hook("idle.sh", idle, "")
    sketch = _header("A sketch.", "draft", 'id = "later"\ntraces = ["REQ-001-003"]\nblocks = ["x"]')
    repo.hook("sketch.js", sketch, "console.log(1);\n").hook("index.sh", _header("Gone.", "retired", 'id = "a"'), "")
    policy = """
        [hook.guard]
        status = "trial"
        settings.scratch = ["/tmp/team"]
        verdicts.delete = "ask"

        [[rule]]
        id = "no-apply"
        summary = "Changes go through the pipeline."
        traces = ["REQ-001-004"]
        match = ["terraform apply"]
        verdict = "deny"
        blocks = ["terraform apply"]

        [[expect]]
        command = "terraform apply -var '<b>'"
        verdict = "deny"
        why = "It has <i> to be reviewed."
        traces = ["REQ-001-004"]
    """
    more = """\
- **REQ-001-002**: The helper MUST keep <b>bold</b>
  as text (RUL-002).
- **REQ-001-003**: The sketch MUST work:
  * by day
  * by night
- **REQ-001-004**: Terraform MUST NOT be applied.

Closing words.
"""
    repo.write("hooks/policy.toml", policy).write("docs/specs/001-guards.md", SPEC + more)
    repo.ruling("RUL-002", "status: accepted\nsupersedes: RUL-001")
    repo.write("lib/helper.py", '\n\n@traces(reqs=["REQ-001-002"])\ndef helper():\n\treturn "</pre>"\n')
    repo.write("tests/test_helper.py", 'import pytest\n@pytest.mark.traces("REQ-001-002")\ndef test_helper(): ...\n')
    repo.write("hooks/skills/guards/SKILL.md", "---\ndescription: What the guards refuse.\n---\n# Guards\nSee guard.\n")
    repo.write("hooks/commands/why.md", "---\ndescription: Explains a refusal.\n---\nExplain $ARGUMENTS.\n")
    repo.write("docs/index.md", "# Home\n\nSee REQ-001-001, and [the guard](../hooks/guard.py).\n")
    commit(repo.root, "Document the guard's <limits>")
    return repo


class Page(HTMLParser):
    """What a reader of a built page gets: its text, its code, its ids and its links."""

    def __init__(self, file):
        super().__init__()
        self.html = file.read_text("utf-8")
        self.text, self.codes, self.ids, self.links, self.tags, self._in_code = "", [], [], [], set(), False
        self.feed(self.html[self.html.index("<article") : self.html.index("</article>")])

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.add(tag)
        self.ids += [attributes["id"]] if "id" in attributes else []
        self.links += [attributes["href"]] if "href" in attributes else []
        if tag == "code":
            self.codes.append("")
            self._in_code = True

    def handle_endtag(self, tag):
        self._in_code = self._in_code and tag != "code"

    def handle_data(self, data):
        self.text += data
        if self._in_code:
            self.codes[-1] += data
