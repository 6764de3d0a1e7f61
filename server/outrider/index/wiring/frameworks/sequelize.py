"""Tables of Sequelize's models and migrations."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    declarations,
)
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import (
    JAVASCRIPT,
    Calls,
    Framework,
    Wired,
)
from outrider.index.wiring.sites import Search
from outrider.index.wiring.tables.names import (
    plural,
    snake,
    text,
)
from outrider.index.wiring.tables.orms import migration, with_orm
from outrider.index.wiring.tables.rows import Access, Model, Orm
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import is_true
from outrider.index.wiring.tracing import entry


def _table(site: Term, name: str) -> str:
    """The plural of the model's name, unless the options say otherwise."""
    options = *site.arguments[-1:], *_defaults(site.reading)

    def option(key: str) -> list[Term]:
        return next(filter(None, (entry(given, key) for given in options)), [])

    name = text(option("modelName")) or name
    if not is_true(option("freezeTableName")):
        name = snake(plural(name)) if is_true(option("underscored")) else plural(name)
    return text(option("tableName")) or name


def _defaults(reading: Reading) -> list[Term]:
    """The options that a connection gives all its models."""

    def find() -> list[Term]:
        made = Search(reading, SEQUELIZE, in_tests=False).sites(Calls("Sequelize sequelize"))
        return [options for call in made for options in picks.keyword("define")(call)]

    return reading.once("Sequelize's defaults", find, [])


def _initialised(call: Term) -> list[Term]:
    """The class of `User.init(…)`, or of `super.init(…)` within it."""
    named = declarations(call.receiver) if call.receiver else []
    return [one for one in named if one.is_class] or picks.enclosing_class(call)


def _is_on_connection(call: Term) -> bool:
    names = [call.receiver.name, *origins(call.receiver)] if call.receiver else []
    return bool(re.search(r"(?i)sequelize|\bdb\b", " ".join(names)))


def _in_registry(term: Term) -> list[Term]:
    """Models are commonly loaded into one object, and used as `db.User` or `models.user`."""
    if term.call:
        return []
    is_listed = term.receiver and term.receiver.name in ("db", "models")
    is_loaded = term.name[:1].isupper() and not any(one.is_class for one in declarations(term))
    return [term.literal(term.name)] if is_listed or is_loaded else []


_ALTERS = (
    "createTable dropTable renameTable addColumn removeColumn changeColumn renameColumn "
    "addIndex removeIndex addConstraint removeConstraint"
)
_BULK = Calls("bulkInsert bulkUpdate bulkDelete", any_origin=True, beside="queryInterface")

SEQUELIZE: Framework = with_orm(
    Framework(
        "Sequelize",
        JAVASCRIPT,
        ("sequelize", "sequelize-typescript"),
        (
            migration(Calls(_ALTERS, any_origin=True, files="(?i)migrat"), argument(0)),
            Wired(_BULK, "table", "writes", argument(0)),
        ),
    ),
    Orm(
        (
            Model(
                Calls("define", any_origin=True, when=_is_on_connection),
                lambda call: _table(call, text(argument(0)(call))),
                aliases=argument(0),
            ),
            Model(
                Calls("init"),
                lambda call: _table(call, _initialised(call)[0].name),
                holder=_initialised,
                aliases=picks.each(
                    picks.then(_initialised, picks.own_name), picks.keyword("modelName")
                ),
            ),
            Model(
                Calls("Table"),
                lambda call: _table(call, call.decorated.name if call.decorated else ""),
                holder=picks.decorated_class,
            ),
            Access("writes", "create bulkCreate findOrCreate findCreateFind upsert truncate"),
            Access("writes", "save update destroy increment decrement restore", on="any"),
            Access(
                "reads",
                "findAll findOne findByPk findOrBuild findAndCountAll aggregate count max min sum",
            ),
        ),
        fetches="find* create build bulkCreate",
        scalars="aggregate count max min sum",
        loose=_in_registry,
    ),
)
