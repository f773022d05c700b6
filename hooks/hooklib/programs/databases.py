"""Clients of databases and message queues. Only a look at a local server's catalogue is approved."""

from __future__ import annotations

import os
import re

from .declaration import HELP, Arg, Call, Handler, Hazard, Parsed, Program, changing, dangerous, group, query
from .phrases import tool
from .sql import runs_sql

_JAVASCRIPT_TEXT = r"""(?s)'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?"""
_MONGO_DROPS = r"\bdropDatabase\b|\.drop\s*\(|\.(?:deleteMany|updateMany|remove)\s*\(\s*(?:\{\s*\}|\))"
_MONGO_GRANTS = r"\.(?:(?:create|update|drop)(?:User|Role)|grantRolesTo\w+|changeUserPassword|dropAllUsers)\s*\("
_MONGO_WRITES = r"\.(?:insert|update|delete|replace|remove|drop)\w*\s*\(|\bshutdownServer\b"

_NAME = r"[\w.*]+"
_PSQL_CATALOGUE = rf"\\(?:l|d[tnivsufx]?|conninfo)\+?(?: {_NAME})?"
_MYSQL_CATALOGUE = rf"(?i)(?:show (?:databases|tables|(?:columns|index|tables) from {_NAME})|desc(?:ribe)? {_NAME});?"
# With a call or a `WHERE`, a query can name a file to read or write.
_SQLITE_ROWS = r"(?i:select (?:count\(\*\)|[\w*]+(?:, ?\w+)*) from \w+(?: order by \w+(?: desc)?)?(?: limit \d+)?;?)"
_SQLITE_CATALOGUE = rf"\.(?:tables|schema|indexes|databases)(?: {_NAME})?|{_SQLITE_ROWS}"
_REDIS_QUERIES = "ping info dbsize time role type ttl pttl exists keys scan llen scard zcard hlen xlen strlen".split()
_REDIS_DANGERS = {
    Hazard.DROP_DATABASE: ("flushall", "flushdb"),
    Hazard.GRANT_ACCESS: ("acl setuser", "acl deluser", "config set requirepass"),
    Hazard.PRINT_SECRET: ("config get requirepass", "config get masterauth", "config get *"),
    Hazard.DEPLOY: ("config set", "shutdown", "replicaof", "slaveof", "cluster reset", "cluster failover"),
}
_DANGERS = "A command that drops data, grants access or changes production falls under the rule for that."


def _on_this_machine(call: Call, parsed: Parsed) -> None:
    """A client sends the password from its environment to any host, and a database's name can hold a host."""
    if any(host not in ("localhost", "127.0.0.1", "::1") for host in parsed.values("-h")):
        call.unknown(f"`{call.name}` connects to another host")
    call.withhold_if([*parsed.values("-d"), *parsed.operands], "=", "://", why="may name another host")


def _catalogue(shape: str) -> Handler:
    def check(call: Call, parsed: Parsed) -> None:
        runs_sql()(call, parsed)
        _on_this_machine(call, parsed)
        statements = parsed.values("--sql")
        if not (statements or parsed.has("-l")) or not all(re.fullmatch(shape, each) for each in statements):
            call.unknown(f"`{call.name}` is only approved to list databases and describe tables")

    return check


def _sqlite(call: Call, parsed: Parsed) -> None:
    runs_sql(in_operands=True)(call, parsed)
    file, *commands = parsed.operands or [Arg("")]
    call.withhold_if([file], ":", why="may be an address with options")
    if not commands or not all(re.fullmatch(_SQLITE_CATALOGUE, each) for each in commands):
        call.unknown(f"`{call.name}` is only approved to describe tables")
    elif parsed.has("-readonly") or (
        file.exact and file.isprintable() and os.path.isfile(os.path.join(call.cwd, file))
    ):
        call.reads(file)
    else:
        call.unknown(f"`{call.name}` creates `{file}` if it is missing")


def _mongo(call: Call, parsed: Parsed) -> None:
    text = "\n".join([*parsed.values("--eval"), call.stdin])
    call.spend_on(text, 25)
    code = re.sub(_JAVASCRIPT_TEXT, "''", text)
    if re.search(_MONGO_DROPS, code):
        call.hazard(Hazard.DROP_DATABASE)
    elif re.search(_MONGO_GRANTS, code):
        call.hazard(Hazard.GRANT_ACCESS)
    elif re.search(_MONGO_WRITES, code) and call.names_production(but="".join(parsed.values("--eval")[:1])):
        call.hazard(Hazard.DEPLOY)


def _redis(call: Call, parsed: Parsed) -> None:
    _on_this_machine(call, parsed)
    # With `--cluster call`, the command follows the node's address.
    words = parsed.operands[1:] if parsed.has("--cluster") else parsed.operands
    verb = "".join(words[:1]).lower()
    if not (verb in _REDIS_QUERIES or (parsed.has("--scan") and not words)):
        call.unknown(f"`{call.name} {verb}` is not known to be read-only")
    for line in (" ".join(words) or call.stdin).lower().split("\n")[:1000]:
        for kind, starts in _REDIS_DANGERS.items():
            if " ".join(line.split()).startswith(starts):
                call.hazard(kind)
                return
    if verb in ("del", "unlink") and any(word.spreads for word in words):  # as after `--scan | xargs`
        call.hazard(Hazard.DROP_DATABASE)


def _client(names: str, other: str, then: Handler) -> Program:
    return changing(names, other, then, queries="--version", note=f"Only to print its version. {_DANGERS}")


def _local_client(names: str, safe: str, other: str, then: Handler, approves: str, clusters: bool = True) -> Program:
    note = f"{approves}, on this machine. {_DANGERS}"
    return Program(names, safe, other, then=then, queries="--version", clusters=clusters, note=note)


PROGRAMS = [
    _local_client(
        "psql",
        """--sql|-c|--command= -l|--list -d|--dbname= -h|--host= -p|--port= -U|--username= -t|--tuples-only -q|--quiet
        -A|--no-align -x|--expanded -X|--no-psqlrc -w|--no-password""",
        "--file|-f= -v= -F=",
        _catalogue(_PSQL_CATALOGUE),
        "`-l`, and `-c` with a command such as `\\dt`",
    ),
    _local_client(
        "mysql mariadb",
        "--sql|-e|--execute= -u|--user= -h|--host= -P|--port= -D|--database= -N -B -t",
        "-S= -p=?",
        _catalogue(_MYSQL_CATALOGUE),
        "`SHOW DATABASES`, `SHOW TABLES` and `DESCRIBE`",
    ),
    _local_client(
        "sqlite3",
        "-readonly|--readonly -header -column",
        "--sql|-cmd= -separator= -init=",
        _sqlite,
        "`.tables`, `.schema` and a plain `SELECT`, for a file that exists",
        clusters=False,
    ),
    _local_client(
        "redis-cli valkey-cli keydb-cli",
        "-h= -p= -n= --scan --pattern= --raw",
        "-s= -a= -u= -r= -i= -t= --user= --pass= --cacert= --cert= --key= --sni= --cluster=",
        _redis,
        "Commands such as `ping` and `dbsize`, which show no values",
    ),
    Program("pg_isready", "-h|--host= -p|--port= -U|--username= -d|--dbname= -q -t=", then=_on_this_machine),
    _client("pgcli mycli", "--sql|-e|--execute=", runs_sql()),
    changing(
        "duckdb cypher-shell", "--sql|-cmd|-c|-s=", runs_sql(in_operands=True), queries="--version", clusters=False
    ),
    _client("sqlcmd", "--sql|-Q|-q= -S= -U= -P= -d=", runs_sql()),
    _client(
        "clickhouse clickhouse-client cqlsh cockroach snowsql snow trino",
        "--sql|-q|--query|-e|--execute=",
        runs_sql(),
    ),
    _client("mongosh mongo", "--eval=", _mongo),
    changing("dropdb pg_dropcluster pg_resetwal", queries=HELP, hazard=Hazard.DROP_DATABASE),
    tool("pg_ctl pg_ctlcluster", dangers={Hazard.CHANGE_SYSTEM: "... promote, ... stop -m=i*"}),
    dangerous("dropuser", Hazard.GRANT_ACCESS),
    dangerous("createuser", Hazard.GRANT_ACCESS, "-h= -p= -U=", when="-s|--superuser -r|--createrole"),
    dangerous("pg_restore", Hazard.DROP_DATABASE, "-d= -h= -U= -f= -F=", when="-c|--clean"),
    dangerous("mongorestore mongoimport", Hazard.DROP_DATABASE, when="--drop", unless="--dryRun"),
    group(
        "mysqladmin mariadb-admin",
        dangerous("drop", Hazard.DROP_DATABASE),
        query("ping status version", operands="", then=_on_this_machine),
        dangerous("password", Hazard.GRANT_ACCESS),
        dangerous("shutdown", Hazard.DEPLOY),
        safe="-u|--user= -h|--host= -P=",
        other="-p=?",
    ),
    tool(
        "etcdctl",
        dangers={
            Hazard.DROP_DATABASE: "del --prefix|--from-key, snapshot restore",
            Hazard.GRANT_ACCESS: "user|role add|grant*|passwd, auth disable",
            Hazard.DEPLOY: "member add|remove",
        },
    ),
    tool(
        """kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh kafka-configs kafka-configs.sh
        kafka-acls kafka-acls.sh""",
        dangers={Hazard.DROP_DATABASE: "--delete", Hazard.DEPLOY: "--alter|--execute", Hazard.GRANT_ACCESS: "--add"},
    ),
    tool(
        "rabbitmqctl rabbitmqadmin nats influx nodetool celery",
        dangers={
            Hazard.DROP_DATABASE: "reset|force_reset|purge*|delete*|decommission, * delete|del|rm|purge",
            Hazard.GRANT_ACCESS: "add_user|set_permissions|set_user_tags|change_password",
        },
    ),
]
