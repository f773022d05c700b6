"""Frameworks' migration tools, declared for the commands that drop or reset a database."""

from __future__ import annotations

from .declaration import Call, Handler, Hazard, Parsed, Program, changing, dangerous, group

_SQL = "A statement that drops or empties data falls under the rule `drop-database`."
_MIX = "`ecto.drop`, `ecto.reset` and `ecto.rollback --all` fall under `drop-database`, `hex.publish` under `publish`."


def _drops_with(*words: str) -> Handler:
    """For a tool that takes a list of tasks, or a target that undoes every migration."""

    def check(call: Call, parsed: Parsed) -> None:
        # A task may go on with a database's name, as in `db:drop:primary`.
        named = any(operand == word or operand.startswith(f"{word}:") for operand in parsed.operands for word in words)
        if named and not parsed.has("--help"):
            call.hazard(Hazard.DROP_DATABASE)

    return check


def _tasks(names: str, tasks: str, other: str = "") -> Program:
    listed = ", ".join(f"`{task}`" for task in tasks.split())
    note = f"Falls under the rule `drop-database` with {listed}."
    return changing(names, f"--help {other}", _drops_with(*tasks.split()), note=note)


def _sql(call: Call, parsed: Parsed) -> None:
    from .databases import runs_sql

    runs_sql()(call, parsed)


def _mix(call: Call, parsed: Parsed) -> None:
    rollbacks = ["ecto.rollback"] if parsed.has("--all") else []
    _drops_with("ecto.drop", "ecto.reset", *rollbacks)(call, parsed)
    if "hex.publish" in parsed.operands and not parsed.surely_has("--dry-run"):
        call.hazard(Hazard.PUBLISH)


PROGRAMS = [
    group(
        "prisma",
        group("migrate", dangerous("reset", Hazard.DROP_DATABASE)),
        group(
            "db",
            dangerous("push", Hazard.DROP_DATABASE, when="--force-reset|--accept-data-loss"),
            changing("execute", "--file=", _sql, note=_SQL),
        ),
    ),
    _tasks(
        "rails rake",
        "db:drop db:reset db:purge db:truncate_all db:migrate:reset db:schema:load db:structure:load db:seed:replant",
    ),
    _tasks("artisan", "migrate:fresh migrate:refresh migrate:reset db:wipe"),
    _tasks("console", "doctrine:database:drop doctrine:schema:drop doctrine:fixtures:load d:d:d"),
    group(
        "manage.py django-admin django",
        dangerous("flush reset_db reset_schema", Hazard.DROP_DATABASE),
        _tasks("migrate", "zero"),
        changing("dbshell", then=_sql, note=_SQL),
    ),
    group("alembic", _tasks("downgrade", "base"), other="-c|--config= -n|--name= -x="),
    group("flask", group("db", _tasks("downgrade", "base")), other="-A|--app="),
    _tasks("sequelize sequelize-cli", "db:drop db:migrate:undo:all db:seed:undo:all"),
    group("knex", dangerous("migrate:rollback", Hazard.DROP_DATABASE, when="--all")),
    _tasks(
        "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm", "schema:drop schema:fresh migration:fresh"
    ),
    group(
        "drizzle-kit", dangerous("drop", Hazard.DROP_DATABASE), dangerous("push", Hazard.DROP_DATABASE, when="--force")
    ),
    _tasks("flyway", "clean"),
    _tasks("liquibase", "dropAll drop-all"),
    changing("mix", "--help --all --dry-run", _mix, note=_MIX),
    group("dotnet-ef", group("database", dangerous("drop", Hazard.DROP_DATABASE), _tasks("update", "0"))),
    group(
        "supabase",
        group("db", dangerous("reset", Hazard.DROP_DATABASE)),
        group("projects", dangerous("delete", Hazard.TEARDOWN)),
    ),
    group("diesel sqlx", group("database db", dangerous("reset drop", Hazard.DROP_DATABASE))),
    _tasks("dbmate migrate", "drop"),
    _tasks("goose", "reset"),
    group("atlas", group("schema", dangerous("clean", Hazard.DROP_DATABASE))),
]
