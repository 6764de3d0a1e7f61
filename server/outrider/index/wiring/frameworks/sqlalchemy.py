"""Tables of SQLAlchemy, Flask-SQLAlchemy and SQLModel, and Alembic's migrations."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    ancestors,
)
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import (
    PYTHON,
    Calls,
    Declarations,
    Framework,
    Subclasses,
)
from outrider.index.wiring.tables.names import (
    assigned,
    changed_before,
    declared_type,
    own,
    snake,
    source,
    text,
)
from outrider.index.wiring.tables.orms import migration, with_orm
from outrider.index.wiring.tables.rows import MAKING, Access, Model, Opens, Orm, Relation
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import is_true, texts_of
from outrider.index.wiring.tracing import trace


def _table(model: Term) -> str:
    """A name that a base class computes is taken to be the class's own, in snake case."""
    given = (one for table in own(model, "__table__") for one in trace(table) if one.call)
    named = text(own(model, "__tablename__")) or text(at for one in given for at in _NAME(one))
    if named or not (model.decl and model.decl.bases) or is_true(own(model, "__abstract__")):
        return named
    bases = " ".join(origins(model))
    if "SQLModel" in bases:
        is_table = re.search(r"\btable\s*=\s*True", source(model).partition("):")[0])
        return model.name.lower() if is_table else ""
    above = [one for base in ancestors(model)[1:] for one in own(base, "__tablename__")]
    if above and not above[0].is_function:
        return ""  # it shares the table of its base
    return snake(model.name) if above or re.search(r"\.Model\b|declarative_base", bases) else ""


def _is_on_session(call: Term) -> bool:
    """Whether the receiver is a session by its name or its origin, and not a set of rows."""
    if not (receiver := call.receiver):
        return False
    names = " ".join([receiver.name, *origins(receiver)])
    return bool(re.search(r"(?i)session|\bsess\b|\bdb\b", names))


def _is_statement(call: Term) -> bool:
    return any(origin.startswith(_PACKAGES) for origin in origins(call.callee))


def _selected(call: Term) -> list[Term]:
    """The models among the arguments, and those whose columns are."""
    found = []
    for given in call.arguments:
        if given.call and given.receiver and given.receiver.name == "func":
            found += _selected(given)
        else:
            found += [given.receiver if given.receiver and given.name[:1].islower() else given]
    return found


def _related(call: Term) -> list[Term]:
    typed = picks.then(assigned, declared_type)(call)
    quoted = [call.literal(name) for name in re.findall(r"[\"'](\w+)[\"']\]", _line(call))]
    return argument(0, "argument")(call) or quoted or typed


def _line(call: Term) -> str:
    return "".join(map(source, assigned(call))).partition("=")[0]


def _cascades(call: Term) -> str:
    given = " ".join(texts_of(keyword("cascade")(call)))
    deletes = re.search(r"\b(?:all|delete)\b", given) or is_true(keyword("cascade_delete")(call))
    return "delete" if deletes else ""


_NAME = argument(0, "name")
_PACKAGES = ("sqlalchemy", "sqlmodel", "flask_sqlalchemy")
_READS = "select filter filter_by get get_or_404 first_or_404 all first count order_by paginate"
_ALTERS = (
    "create_table add_column drop_column alter_column batch_alter_table rename_table drop_table"
)

SQLALCHEMY = with_orm(
    Framework("SQLAlchemy", PYTHON, _PACKAGES, ()),
    Orm(
        (
            Model(
                Declarations("__tablename__ __table__"),
                _table,
                holder=picks.enclosing_class,
                by_holder=True,
            ),
            Model(Subclasses("SQLModel Model DeclarativeBase"), _table),
            Model(
                Calls("Column mapped_column", any_origin=True),
                _table,
                holder=picks.enclosing_class,
                by_holder=True,
            ),
            Model(Calls("Table table"), lambda site: text(_NAME(site))),
            Relation(
                Calls("relationship Relationship"),
                picks.then(assigned, picks.own_name),
                _related,
                cascades=_cascades,
            ),
            Opens("query select aliased", lambda call: _selected(call)[:1]),
            Opens("get get_one", argument(0), when=_is_on_session),
            Opens("exec execute scalars scalar", argument(0)),
            Access(
                "writes",
                "add add_all merge delete bulk_save_objects",
                argument(0),
                on="any",
                when=_is_on_session,
            ),
            Access("writes", "bulk_insert_mappings bulk_update_mappings bulk_insert", argument(0)),
            Access("writes", "insert *_insert update delete", argument(0), when=_is_statement),
            Access("writes", "insert update delete"),
            Access("writes", "create create_many update_many delete_many remove", confirmed=False),
            MAKING,
            Access("writes", "commit", changed_before, on="row", confirmed=False),
            Access("reads", "query select select_from join outerjoin", _selected),
            Access("reads", "get get_one get_or_404", argument(0), when=_is_on_session),
            Access("reads", _READS),
        ),
        stores="*Repository* *CRUD*",
        managers="query __table__",
        fetches="get get_one first one one_or_none all *_or_404 scalar_one* model_validate",
        scalars="count exists model_dump dict",
    ),
)

ALEMBIC = Framework(
    "Alembic",
    PYTHON,
    ("alembic",),
    (
        migration(
            Calls(_ALTERS, when=lambda call: call.receiver and call.receiver.name == "op"),
            argument(0, "table_name"),
        ),
    ),
)
