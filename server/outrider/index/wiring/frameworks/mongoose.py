"""Collections of Mongoose, which count as tables."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import (
    JAVASCRIPT,
    Calls,
    Framework,
)
from outrider.index.wiring.tables.names import (
    text,
)
from outrider.index.wiring.tables.orms import with_orm
from outrider.index.wiring.tables.rows import Access, Model, Opens, Orm
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import trace

_UNCOUNTED = (
    "advice cooperation deer digestion energy equipment excretion expertise fish health "
    "information justice labour machinery media money moose paper pollution rain rice sewage "
    "sheep status"
)
_ENDINGS = (
    ("(?<=hum)an", "ans"), ("(?<=m)an", "en"), ("person", "people"), ("child", "children"),
    ("(ax|test)is", r"\1es"), ("(octop|cact|foc|fung|nucle)us", r"\1i"), ("sis", "ses"),
    ("(alias|status|virus|bus|buffalo|tomato|potato)", r"\1es"), ("(?<=[ti])um", "a"),
    ("(?<=[^f])fe|(?<=[lr])f", "ves"), ("([^aeiouy]|qu)y", r"\1ies"), ("(x|ch|ss|sh)", r"\1es"),
    ("(?<=[ml])ouse", "ice"), ("quiz", "quizzes"), ("(?<=[a-rt-z])", "s"),
)  # fmt: skip


def _plural(name: str) -> str:
    """Mongoose has plurals of its own, such as `datas`. The first ending that fits decides."""
    word = name.lower()
    changed = (re.sub(f"(?:{ending})$", new, word, count=1) for ending, new in _ENDINGS)
    return word if word in _UNCOUNTED.split() else next((at for at in changed if at != word), word)


def _name(call: Term) -> list[Term]:
    """The model's name, which NestJS gives as `User.name`."""
    given = call.arguments[0]
    is_of_class = given.receiver and given.name == "name"
    return [call.literal(given.receiver.name)] if given.receiver and is_of_class else [given]


def _collection(call: Term) -> str:
    schemas = (one for given in call.arguments[1:2] for one in trace(given) if one.call)
    named = text(argument(2)(call)) or text(v for at in schemas for v in keyword("collection")(at))
    return named or _plural(text(_name(call)))


def _decorated_collection(decorator: Term) -> str:
    name = decorator.decorated.name if decorator.decorated else ""
    return text(keyword("collection")(decorator)) or _plural(name)


def _is_embedded(decorator: Term) -> bool:
    return text(keyword("_id")(decorator)) == "false"


def _injected(term: Term) -> list[Term]:
    return picks.decorator("InjectModel", _name)(term) if term.decl else []


_CHANGES = "updateOne updateMany replaceOne deleteOne deleteMany remove"
_READS = (
    "find findOne findById where count countDocuments estimatedDocumentCount exists aggregate "
    "distinct paginate"
)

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
            Access(
                "writes", "create insertOne insertMany bulkWrite bulkSave findOneAnd* findByIdAnd*"
            ),
            Access("writes", f"save {_CHANGES}", on="any"),
            Access("reads", _READS),
        ),
        stores="Model PaginateModel",
        fetches="find* create",
        scalars="count* exists distinct aggregate",
        loose=_injected,
    ),
)
