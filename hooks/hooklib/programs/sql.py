"""What the statements that a database client is given would do."""

from __future__ import annotations

import re

from .declaration import Call, Handler, Hazard, Parsed

# MySQL runs what stands in `/*! ... */`.
_SQL_TEXT = r"""(?s)'(?:\\.|[^'\\])*'?|"[^"]*"?|`[^`]*`?|--[^\n]*|/\*(?!!).*?(?:\*/|$)"""
_SQL_DROPS = r"(?i)\bdrop\s+(?:database|schema|table|keyspace|owned|column)\b|\btruncate\s+(?!\()"
_DROPS_COLUMN = r"(?i)\balter\s+table\s+\S+\s+drop\s+(?!constraint|index|key|primary|foreign|check)"
_EMPTIES_GRAPH = r"(?i)\bmatch\s*\(\w+\)\s*detach\s+delete\b"
_GRANTS = r"(?i)(?:^|;)\s*(?:grant|revoke|(?:create|alter|drop)\s+(?:role|user|login|policy)|set\s+password)\b"
_RECONFIGURES = r"(?i)\balter\s+system\b|\bset\s+(?:global|persist)\b|\bpg_terminate_backend\b|^\s*shutdown\b"
_READS_SECRETS = r"(?i)\b(?:pg_shadow|pg_authid|authentication_string|decrypted_secrets)\b"
_WRITES = r"(?i)(?:^|;)\s*(?:insert|update|delete|alter|create|drop|merge|replace)\b"


def _changes_every_row(statement: str) -> bool:
    changes = re.search(r"(?i)\bdelete\s+from\b|^\s*update\s+\S+\s+set\b", statement)
    return bool(changes) and not re.search(r"(?i)\b(?:where(?!\s+(?:1\s*=\s*1|true)\s*$)|limit)\b", statement)


def _hazard_in(call: Call, sql: str) -> str:
    """A backslash in a string is read both ways."""
    for text in (sql, sql.replace("\\'", "'")):
        code = re.sub(_SQL_TEXT, lambda match: " " if match[0][0] in "-/" else " _ ", text)
        statements = set(code.split(";"))
        if any(map(_changes_every_row, statements)) or any(
            re.search(shape, code) for shape in (_SQL_DROPS, _DROPS_COLUMN, _EMPTIES_GRAPH)
        ):
            return Hazard.DROP_DATABASE
        if re.search(_GRANTS, code):
            return Hazard.GRANT_ACCESS
        if re.search(_READS_SECRETS, code):
            return Hazard.PRINT_SECRET
        if re.search(_RECONFIGURES, code) or (re.search(_WRITES, code) and call.names_production(but=sql)):
            return Hazard.DEPLOY
    return ""


def runs_sql(in_operands: bool = False) -> Handler:
    """For a client whose option `--sql` holds statements, as its input and perhaps its operands do."""

    def search(call: Call, parsed: Parsed) -> None:
        files = [call.contents(file) or "" for file in parsed.values("--file")]
        for text in (*parsed.values("--sql"), *(parsed.operands if in_operands else ()), *files, call.stdin):
            call.spend_on(text, 25)
            if kind := _hazard_in(call, text):
                call.hazard(kind)
                return
        is_piped = not parsed.values("--sql") and not in_operands and not parsed.has("-l") and not call.stdin.exact
        if ("" in files or is_piped) and call.names_production():  # statements that we cannot see
            call.hazard(Hazard.DEPLOY)

    return search
