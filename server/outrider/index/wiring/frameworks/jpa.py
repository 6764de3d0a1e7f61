"""Tables of JPA's entities, with the entity manager and Spring Data's repositories."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    ancestors,
)
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import (
    JVM,
    Calls,
    Framework,
)
from outrider.index.wiring.tables.names import (
    declared_type,
    snake,
    text,
)
from outrider.index.wiring.tables.orms import with_orm
from outrider.index.wiring.tables.rows import MAKING, Access, Model, Opens, Orm, Referred, Relation
from outrider.index.wiring.terms import Term


def _table(annotation: Term) -> str:
    """With no `@Table`, the name is the entity's in snake case, as Spring Boot has it."""
    if not (entity := annotation.decorated):
        return ""
    lineage = [one for one in ancestors(entity) if picks.decorator("Entity")(one)]
    strategies = picks.decorator("Inheritance", keyword("strategy"))(lineage[-1]) if lineage else []
    if len(lineage) > 1 and all(one.name == "SINGLE_TABLE" for one in strategies):
        return ""  # it shares the table of its base
    named = picks.decorator("Table Document", argument(0, "name", "value", "collection"))(entity)
    return text(named) or snake(text(keyword("name")(annotation)) or entity.name)


def _cascades(annotation: Term) -> str:
    kinds = {one.name for one in picks.listed(keyword("cascade"))(annotation)}
    saves = "save* persist merge " * bool(kinds & {"ALL", "PERSIST", "MERGE"})
    return saves + "delete* remove" * bool(kinds & {"ALL", "REMOVE"})


def _is_on_manager(call: Term) -> bool:
    found = origins(call.callee)
    return any(re.search(r"\b(?:EntityManager|Session|getCurrentSession)\b", one) for one in found)


def _entity(call: Term) -> list[Term]:
    """The first argument, without the `.class` or `::class.java` after it."""
    given = call.arguments[:1]
    while given and given[0].receiver and given[0].name in ("class", "java"):
        given = [given[0].receiver]
    return given


JPA = with_orm(
    Framework(
        "JPA",
        JVM,
        ("jakarta.persistence", "javax.persistence", "org.springframework.data"),
        (),
    ),
    Orm(
        (
            Model(Calls("Table Entity Document"), _table, holder=picks.decorated_class),
            Relation(
                Calls("OneToMany OneToOne ManyToMany ManyToOne"),
                picks.nothing,
                picks.then(picks.decorated, declared_type),
                cascades=_cascades,
            ),
            Opens("find getReference", _entity, when=_is_on_manager),
            Access("writes", "save* delete* remove* insert* update*"),
            Access("writes", Referred("save saveAndFlush saveAll delete deleteById deleteAll")),
            Access(
                "writes",
                "persist merge remove save saveOrUpdate update delete",
                _entity,
                on="any",
                when=_is_on_manager,
            ),
            MAKING,
            Access(
                "reads",
                "find* get*By* getOne read* query* count* exists* stream* search*",
            ),
            Access("reads", "find getReference", _entity, on="any", when=_is_on_manager),
        ),
        stores="*Repository",
        fetches="*",
        scalars="count* exists* delete*",
    ),
)
