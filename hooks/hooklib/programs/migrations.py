"""Frameworks' migration tools, declared for the commands that drop or reset a database."""

from __future__ import annotations

from ..model.arguments import tokens
from .declaration import Call, Handler, Hazard, Parsed, Program, changing, dangerous, group

_SQL = "A statement that drops or empties data falls under the rule `drop-database`."
_LIVE = "A migration falls under the rule `deploy` if the line names production."
_MIX = "`ecto.drop`, `ecto.reset` and `ecto.rollback --all` fall under `drop-database`, `hex.publish` under `publish`."


_REHEARSALS = ("--help", "--dry-run", "--pretend", "--plan", "--check", "--sql")
_CHANGES = frozenset("migrate upgrade downgrade update up down rollback seed push run apply loaddata latest".split())
_LOOKS = frozenset("status info show list check test generate".split())


def _in_production(call: Call, parsed: Parsed) -> None:
    """A migration is ordinary work, unless the line says that its database is the live one."""
    # Laravel's `--force` exists to skip its own question in production.
    is_live = call.names_production() or (call.name == "artisan" and "--force" in call.args)
    words = {token for word in call.args if not word.startswith("-") for token in tokens(word)}
    is_rehearsal = not _LOOKS.isdisjoint(words) or any(word in _REHEARSALS for word in call.args)
    if not _CHANGES.isdisjoint(words) and not is_rehearsal and is_live:
        call.hazard(Hazard.DEPLOY)


def _migrator(names: str, *commands: Program, other: str = "") -> Program:
    return group(names, *commands, other=other, then=_in_production, note=_LIVE)


def _drops_with(*words: str) -> Handler:
    """For a tool that takes a list of tasks, or a target that undoes every migration."""

    def check(call: Call, parsed: Parsed) -> None:
        # A task may go on with a database's name, as in `db:drop:primary`.
        named = any(operand == word or operand.startswith(f"{word}:") for operand in parsed.operands for word in words)
        if any(map(parsed.surely_has, _REHEARSALS)):
            return
        if named:
            call.hazard(Hazard.DROP_DATABASE)
        elif call.name == "rake" and "release" in parsed.operands:
            call.hazard(Hazard.PUBLISH)
        elif any(operand.endswith(("credentials:show", "secrets:reveal", "--reveal")) for operand in call.args):
            call.hazard(Hazard.PRINT_SECRET)
        else:
            _in_production(call, parsed)

    return check


def _tasks(names: str, tasks: str, other: str = "") -> Program:
    listed = ", ".join(f"`{task}`" for task in tasks.split())
    note = f"Falls under the rule `drop-database` with {listed}. {_LIVE}"
    return changing(names, f"--help {other}", _drops_with(*tasks.split()), note=note)


def _push(forced: str) -> Program:
    return changing("push", then=_in_production, hazard=Hazard.DROP_DATABASE, when=forced, unless="--help", note=_LIVE)


def _sql(call: Call, parsed: Parsed) -> None:
    from .sql import runs_sql

    runs_sql()(call, parsed)


def _mix(call: Call, parsed: Parsed) -> None:
    rollbacks = ["ecto.rollback"] if parsed.has("--all") else []
    _drops_with("ecto.drop", "ecto.reset", *rollbacks)(call, parsed)
    if {"hex.publish", "hex.retire"}.intersection(parsed.operands) and not parsed.surely_has("--dry-run"):
        call.hazard(Hazard.PUBLISH)


PROGRAMS = [
    group(
        "prisma",
        group("migrate", dangerous("reset", Hazard.DROP_DATABASE), dangerous("deploy", Hazard.DEPLOY)),
        _migrator(
            "db",
            _push("--force-reset|--accept-data-loss"),
            changing("execute", "--file=", _sql, note=_SQL),
        ),
    ),
    _tasks(
        "rails rake",
        "db:drop db:reset db:purge db:truncate_all db:migrate:reset db:schema:load db:structure:load db:seed:replant",
        "--dry-run|-n",
    ),
    _tasks("artisan", "migrate:fresh migrate:refresh migrate:reset db:wipe"),
    _tasks("console", "doctrine:database:drop doctrine:schema:drop doctrine:fixtures:load d:d:d"),
    _migrator(
        "manage.py django-admin django",
        dangerous("flush reset_db reset_schema", Hazard.DROP_DATABASE),
        _tasks("migrate", "zero"),
        dangerous("changepassword createsuperuser", Hazard.GRANT_ACCESS),
        changing("dbshell", then=_sql, note=_SQL),
    ),
    _migrator("alembic", _tasks("downgrade", "base"), other="-c|--config= -n|--name= -x="),
    _migrator("flask", _migrator("db", _tasks("downgrade", "base")), other="-A|--app="),
    _tasks("sequelize sequelize-cli", "db:drop db:migrate:undo:all db:seed:undo:all"),
    _migrator("knex", dangerous("migrate:rollback", Hazard.DROP_DATABASE, when="--all")),
    _tasks(
        "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm", "schema:drop schema:fresh migration:fresh"
    ),
    _migrator("drizzle-kit", dangerous("drop", Hazard.DROP_DATABASE), _push("--force")),
    _tasks("flyway", "clean"),
    _tasks("liquibase", "dropAll drop-all"),
    changing("mix", "--help --all --dry-run", _mix, queries="--version", note=_MIX),
    group("dotnet-ef", group("database", dangerous("drop", Hazard.DROP_DATABASE), _tasks("update", "0"))),
    _migrator("diesel sqlx", group("database db", dangerous("reset drop", Hazard.DROP_DATABASE))),
    _tasks("dbmate", "drop"),
    _tasks("migrate", "drop down"),
    _tasks("goose", "reset down-to"),
    _migrator("wp", group("db", dangerous("drop reset clean", Hazard.DROP_DATABASE))),
    _tasks("drush", "sql-drop sql:drop site-install site:install"),
    _migrator("dbt sqitch"),
    _migrator("atlas", _migrator("schema", dangerous("clean", Hazard.DROP_DATABASE))),
]
