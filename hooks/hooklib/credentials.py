"""Private keys and well-known token shapes in text."""

from __future__ import annotations

# What it is called, a cheap test that spares compiling the expression, and the expression.
_SHAPES = (
    (
        "a private key",
        ("PRIVATE KEY",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s\"',+]|\\[rn]){0,40}[\w+/=:,-]{4}"
        r"[\w+/=:,\s\\-]{0,8000}",
    ),
    ("an AWS access key", ("AKIA", "ASIA"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("a GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"\bgh[pousr]_[A-Za-z0-9]{30,}"),
    ("a GitHub token", ("github_pat_",), r"\bgithub_pat_\w{22,}"),
    ("a GitLab token", ("glpat-",), r"\bglpat-[\w-]{20,}"),
    ("a Slack token", ("xox",), r"\bxox[abeprs]-\d[\w-]{10,}"),
    ("a Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/T\w{5,20}/B\w{5,20}/\w{20,}"),
    ("an Anthropic key", ("sk-ant-",), r"\bsk-ant-[\w-]{20,}"),
    ("an OpenAI key", ("sk-",), r"\bsk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{32,})"),
    ("a Stripe key", ("k_live_",), r"\b[rs]k_live_[A-Za-z0-9]{20,}"),
    ("a Google API key", ("AIza",), r"\bAIza[\w-]{35}"),
    ("an npm token", ("npm_",), r"\bnpm_[A-Za-z0-9]{36}"),
    ("a PyPI token", ("pypi-AgE",), r"\bpypi-AgE[\w-]{40,}"),
    ("a Hugging Face token", ("hf_",), r"\bhf_[A-Za-z0-9]{34,}"),
    ("a SendGrid key", ("SG.",), r"\bSG\.[\w-]{22}\.[\w-]{43}"),
)
# Too common in test data to ask about, but worth hiding in a report. The first group stays.
_ALSO_MASKED = (
    (("eyJ",), r"()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
    (("earer ", "Basic ", "token "), r"((?:[Bb]earer|: Basic|: token) +)[\w.~+/=-]{8,}"),
    (("://",), r"(://[^\s/:@]{0,100}:)[^\s/@$]{1,200}(?=@)"),
    (
        ("=", ":"),
        r"""(?i)((?:token|secret|passw(?:or)?d|(?:api|access|secret)[_-]?key)["']?(?:=|: )["']?)[\w+/.-]{6,}""",
    ),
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
    shapes = [(telltales, "()" + shape) for _, telltales, shape in _SHAPES]
    for telltales, shape in (*shapes, *_ALSO_MASKED):
        if any(telltale in text for telltale in telltales):
            import re

            text = re.sub(shape, r"\1" + MASK, text)
    return text
