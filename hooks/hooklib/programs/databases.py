"""Database clients. None is approved; what they are told is searched for statements that destroy data."""

from __future__ import annotations

import re

from .declaration import HELP, Call, Handler, Hazard, Parsed, Program, changing, dangerous, group

# MySQL runs what stands in `/*! ... */`.
_SQL_TEXT = r"""(?s)'(?:\\.|[^'\\])*'?|"[^"]*"?|`[^`]*`?|--[^\n]*|/\*(?!!).*?(?:\*/|$)"""
_SQL_DROPS = r"(?i)\bdrop\s+(?:database|schema|table|keyspace|owned|column)\b|\btruncate\s+(?!\()"
_JAVASCRIPT_TEXT = r"""(?s)'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?"""
_MONGO_DROPS = r"\bdropDatabase\b|\.drop\s*\(|\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\}\s*)?\)"


def _destroys_data(sql: str) -> bool:
    """Whether it drops or empties a table or a database. A backslash in a string is read both ways."""
    for text in (sql, sql.replace("\\'", "'")):
        code = re.sub(_SQL_TEXT, lambda match: " " if match[0][0] in "-/" else " _ ", text)
        empties = any(
            re.search(r"(?i)\bdelete\s+from\b", statement) and not re.search(r"(?i)\b(?:where|limit)\b", statement)
            for statement in code.split(";")
        )
        if empties or re.search(_SQL_DROPS, code):
            return True
    return False


def runs_sql(in_operands: bool = False) -> Handler:
    """For a client whose option `--sql` holds statements, as its input and perhaps its operands do."""

    def search(call: Call, parsed: Parsed) -> None:
        files = [call.contents(file) or "" for file in parsed.values("--file")]
        for text in (*parsed.values("--sql"), *(parsed.operands if in_operands else ()), *files, call.stdin):
            call.spend_on(text, 50)
            if _destroys_data(text):
                call.hazard(Hazard.DROP_DATABASE)
                return

    return search


def _mongo(call: Call, parsed: Parsed) -> None:
    code = "\n".join([*parsed.values("--eval"), call.stdin])
    call.spend_on(code, 50)
    if re.search(_MONGO_DROPS, re.sub(_JAVASCRIPT_TEXT, "''", code)):
        call.hazard(Hazard.DROP_DATABASE)


def _redis(call: Call, parsed: Parsed) -> None:
    # With `--cluster call`, the command follows the node's address.
    lines = "\n".join(parsed.operands[: 2 if parsed.has("--cluster") else 1]) or call.stdin
    if any(line.lower().split()[:1] in (["flushall"], ["flushdb"]) for line in lines.split("\n")):
        call.hazard(Hazard.DROP_DATABASE)


def _client(names: str, other: str, then: Handler, clusters: bool = True) -> Program:
    note = "Only to print its version. A command that drops or empties data falls under the rule `drop-database`."
    return changing(names, other, then, queries="--version", clusters=clusters, note=note)


PROGRAMS = [
    _client(
        "psql pgcli", "--sql|-c|--command= --file|-f= -d|--dbname= -h|--host= -p= -U|--username= -v= -F=", runs_sql()
    ),
    _client("mysql mariadb mycli", "--sql|-e|--execute= -u|--user= -h|--host= -P= -D= -S= -p=?", runs_sql()),
    _client("sqlite3 duckdb", "--sql|-cmd|-c|-s= -separator= -init=", runs_sql(in_operands=True), clusters=False),
    _client("sqlcmd", "--sql|-Q|-q= -S= -U= -P= -d=", runs_sql()),
    _client("clickhouse clickhouse-client cqlsh cockroach", "--sql|-q|--query|-e|--execute=", runs_sql()),
    _client("mongosh mongo", "--eval=", _mongo),
    _client(
        "redis-cli valkey-cli keydb-cli",
        "-h= -p= -s= -a= -n= -u= -r= -i= -t= --user= --pass= --cacert= --cert= --key= --sni= --cluster=",
        _redis,
    ),
    changing("dropdb pg_dropcluster", queries=HELP, hazard=Hazard.DROP_DATABASE),
    dangerous("pg_restore", Hazard.DROP_DATABASE, "-d= -h= -U= -f= -F=", when="-c|--clean"),
    dangerous("mongorestore", Hazard.DROP_DATABASE, when="--drop"),
    group("mysqladmin mariadb-admin", dangerous("drop", Hazard.DROP_DATABASE), other="-u|--user= -h|--host= -P= -p=?"),
    group("etcdctl", dangerous("del", Hazard.DROP_DATABASE, when="--prefix|--from-key")),
]
