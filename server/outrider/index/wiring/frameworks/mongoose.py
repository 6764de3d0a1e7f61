"""Collections of Mongoose, which count as tables."""

from __future__ import annotations

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import (
    JAVASCRIPT,
    Calls,
    Framework,
)
from outrider.index.wiring.tables.names import (
    plural,
    text,
)
from outrider.index.wiring.tables.orms import with_orm
from outrider.index.wiring.tables.rows import Access, Model, Opens, Orm
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import trace


def _name(call: Term) -> list[Term]:
    """The model's name, which NestJS gives as `User.name`."""
    given = call.arguments[0]
    is_of_class = given.receiver and given.name == "name"
    return [call.literal(given.receiver.name)] if given.receiver and is_of_class else [given]


def _collection(call: Term) -> str:
    schemas = (one for given in call.arguments[1:2] for one in trace(given) if one.call)
    named = text(argument(2)(call)) or text(v for at in schemas for v in keyword("collection")(at))
    return named or plural(text(_name(call)).lower())


def _decorated_collection(decorator: Term) -> str:
    name = decorator.decorated.name if decorator.decorated else ""
    return text(keyword("collection")(decorator)) or plural(name.lower())


def _is_embedded(decorator: Term) -> bool:
    return text(keyword("_id")(decorator)) == "false"


def _injected(term: Term) -> list[Term]:
    return picks.decorator("InjectModel", _name)(term) if term.decl else []


_CHANGES = "updateOne updateMany replaceOne deleteOne deleteMany remove"

MONGOOSE = with_orm(
    Framework("Mongoose", JAVASCRIPT, ("mongoose", "@nestjs/mongoose"), ()),
    Orm(
        (
            Model(Calls("model", when=lambda call: call.arguments[1:]), _collection, aliases=_name),
            Model(
                Calls("Schema", when=lambda call: call.decorated and not _is_embedded(call)),
                _decorated_collection,
                holder=picks.decorated_class,
            ),
            Opens("model", argument(0)),
            Access("writes", "create insertMany bulkWrite bulkSave findOneAnd* findByIdAnd*"),
            Access("writes", f"save {_CHANGES}", on="any"),
            Access(
                "reads",
                "find findOne findById count countDocuments exists aggregate distinct paginate",
            ),
        ),
        stores="Model PaginateModel",
        fetches="find* create",
        scalars="count* exists distinct aggregate",
        loose=_injected,
    ),
)
