"""Tables of TypeORM's entities, repositories, entity manager and migrations."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import (
    JAVASCRIPT,
    Calls,
    Framework,
)
from outrider.index.wiring.tables.names import (
    snake,
    text,
)
from outrider.index.wiring.tables.orms import migration, with_orm
from outrider.index.wiring.tables.rows import MAKING, Access, Model, Opens, Orm
from outrider.index.wiring.terms import Term


def _table(decorator: Term) -> str:
    named = text(picks.first(keyword("name"), argument(0))(decorator))
    return named or (snake(decorator.decorated.name) if decorator.decorated else "")


def _schema_table(schema: Term) -> str:
    return text(keyword("tableName")(schema)) or snake(text(keyword("name")(schema)))


def _is_on_manager(call: Term) -> bool:
    """Whether the call is on an entity manager or a query builder, which are given the entity."""
    names = " ".join([call.receiver.name if call.receiver else "", *origins(call.callee)])
    return bool(re.search(r"(?i)manager|QueryBuilder|\bem\b", names))


def _is_removal(call: Term) -> bool:
    return any(one.name in ("delete", "softDelete") for one in call.earlier)


_WRITES = (
    "save insert update upsert delete remove softDelete softRemove restore increment decrement "
    "recover updateAll deleteAll"
)
_READS = (
    "find findBy findOne* findAndCount* count countBy exist* sum average minimum maximum "
    "createQueryBuilder"
)

TYPEORM = with_orm(
    Framework(
        "TypeORM",
        JAVASCRIPT,
        ("typeorm", "@nestjs/typeorm"),
        (migration(Calls("Table"), keyword("name")),),
    ),
    Orm(
        (
            Model(Calls("Entity ViewEntity"), _table, holder=picks.decorated_class),
            Model(Calls("EntitySchema"), _schema_table, aliases=keyword("name")),
            Opens("getRepository getTreeRepository getCustomRepository", argument(0)),
            Access("writes", f"{_WRITES} clear"),
            Access("writes", "save remove softRemove recover", on="row"),
            Access("writes", f"{_WRITES} into", argument(0), on="any", when=_is_on_manager),
            Access("writes", "from", argument(0), when=_is_removal),
            MAKING,
            Access("reads", _READS),
            Access("reads", f"{_READS} from", argument(0), when=_is_on_manager),
        ),
        stores="Repository TreeRepository MongoRepository *QueryBuilder",
        fetches="find* create save merge preload getOne* getMany*",
        scalars="count* exist* getCount getRaw* execute",
    ),
)
