"""Finds private keys and well-known token shapes in text, and masks them."""

from __future__ import annotations

_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"
# What it is called, a cheap test that spares compiling the expression, and the expression.
_SHAPES = (
    (
        "a private key",
        ("PRIVATE KEY",),
        # A marker that ends a string is code that handles keys, not a key.
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?![\"'`](?!,?\s*\+?\s*[\"'][\w+/]{20}))[\w+/=:,#\s\\-]{0,8000}",
    ),
    ("an AWS access key", ("AKIA", "ASIA"), _START + r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("a GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), _START + r"gh[pousr]_[A-Za-z0-9]{30,}"),
    ("a GitHub token", ("github_pat_",), _START + r"github_pat_\w{22,}"),
    ("a GitLab token", ("glpat-",), _START + r"glpat-[\w-]{20,}"),
    ("a Slack token", ("xox",), _START + r"xox[abeprs]-\d[\w-]{10,}"),
    ("a Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/T\w{5,20}/B\w{5,20}/\w{20,}"),
    ("an Anthropic key", ("sk-ant-",), _START + r"sk-ant-[\w-]{20,}"),
    ("an OpenAI key", ("sk-",), _START + r"sk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{32,})"),
    ("a Stripe key", ("k_live_",), _START + r"[rs]k_live_[A-Za-z0-9]{20,}"),
    ("a Google API key", ("AIza",), _START + r"AIza[\w-]{35}"),
    ("an npm token", ("npm_",), _START + r"npm_[A-Za-z0-9]{36}"),
    ("a PyPI token", ("pypi-AgE",), _START + r"pypi-AgE[\w-]{40,}"),
    ("a Hugging Face token", ("hf_",), _START + r"hf_[A-Za-z0-9]{34,}"),
    ("an age key", ("AGE-SECRET-KEY-1",), r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    ("a SendGrid key", ("SG.",), _START + r"SG\.[\w-]{22}\.[\w-]{43}"),
)
# Too common in test data to ask about, but worth hiding in a report. The cheap test is in lower case.
_NAMED = r"(?:token|secret|passw(?:or)?d|(?:api|access|secret)[_-]?key)"
_NAMED_HINTS = ("token", "secret", "passw", "key")
_VALUE = r"""(?:'[^'$\n]{1,200}'|"[^"$\s][^"\n]{0,200}"|[^\s"'$`;&|<>(\[-][^\s"';&|]{0,200})"""  # not a variable
_SAME_COMMAND = r"\b[^\n;&|]{0,300}?\s"
_ALSO_MASKED = (
    (("eyj",), r"()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
    (("bearer ", "basic ", "token "), r"((?:[Bb]earer|: Basic|: token) +)[\w.~+/=-]{8,}"),
    (("://",), r"(://[^\s/:@]{0,100}:)[^\s/@$]{1,200}(?=@)"),
    (_NAMED_HINTS, rf"(?i)({_NAMED}=|(?:\s--[\w-]{{0,30}}{_NAMED}|_secret_access_key|_session_token) +){_VALUE}"),
    (_NAMED_HINTS, rf"""(?i)({_NAMED}["']?(?:=|: )["']?)[\w+/.-]{{6,}}"""),
    (("curl",), rf"""(\bcurl{_SAME_COMMAND}(?:-u ?|--user[ =])["']?[^\s:"']{{1,100}}:)[^\s"'$]+"""),
    (("mysql", "mariadb"), rf"(\b(?:mysql|mariadb)\w{{0,10}}{_SAME_COMMAND}-p){_VALUE}"),
    (("login",), rf"(\slogin{_SAME_COMMAND}-p ?){_VALUE}"),  # as in `docker login` and `az login`
    (("redis-cli",), rf"(\bredis-cli{_SAME_COMMAND}(?:-a|--pass) ){_VALUE}"),
    (("sshpass",), rf"(\bsshpass +-p ?){_VALUE}"),
)
MASK = "[masked]"


def find_credentials(text: str) -> dict[str, str]:
    """Each credential in `text`, with what kind it is."""
    shapes = [(kind, shape) for kind, telltales, shape in _SHAPES if any(each in text for each in telltales)]
    if not shapes:
        return {}
    import re

    return {match.group(): kind for kind, shape in shapes for match in re.finditer(shape, text)}


def mask(text: str) -> str:
    """`text` without anything that looks like a credential."""
    lower = text.lower()
    shapes = [f"(){shape}" for _, telltales, shape in _SHAPES for telltale in telltales if telltale in text]
    shapes += [shape for telltales, shape in _ALSO_MASKED for telltale in telltales if telltale in lower]
    for shape in dict.fromkeys(shapes):
        import re

        text = re.sub(shape, r"\1" + MASK, text)  # the first group stays
    return text
