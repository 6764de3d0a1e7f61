"""Tables of Doctrine's entities, with the entity manager and repositories."""

from __future__ import annotations

import re

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import (
    PHP,
    Calls,
    Files,
    Framework,
)
from outrider.index.wiring.tables.names import (
    changed_before,
    declared_type,
    own,
    snake,
    text,
)
from outrider.index.wiring.tables.orms import with_orm
from outrider.index.wiring.tables.rows import MAKING, Access, Model, Opens, Orm, Relation
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of


def _table(attribute: Term) -> str:
    """With no `Table`, the name is the entity's in snake case, as Symfony has it."""
    named = text(picks.decorator("Table", argument(0, "name"))(attribute))
    return named or (snake(attribute.decorated.name) if attribute.decorated else "")


def _entity_of_repository(term: Term) -> list[Term]:
    """The entity that a repository's constructor passes to its base."""
    constructors = own(term, "__construct") if term.is_class else []
    calls = (call for one in constructors for call in one.calls_within())
    is_repository = constructors and any("EntityRepository" in one for one in origins(term))
    return [
        at for c in calls if is_repository and c.name == "__construct" for at in c.arguments[1:2]
    ]


def _is_on_manager(call: Term) -> bool:
    names = [call.receiver.name, *origins(call.receiver)] if call.receiver else []
    return bool(re.search(r"(?i)manager|\b_?em\b", " ".join(names)))


def _edited_by_form(flush: Term) -> list[Term]:
    calls = picks.block(flush)[0].calls_within()
    return [one for call in calls if call.name == "createForm" for one in call.arguments[1:2]]


def _annotated_table(entity: Term) -> str:
    """The table of an entity that is mapped in its doc comment, as before PHP had attributes."""
    above = entity.reading.store.read(entity.file.path).lines[: entity.line]
    comment = "\n".join(above).rpartition("/**")[2]
    if not re.search(r"@(?:ORM\\)?Entity\b", comment):
        return ""
    named = re.search(r'@(?:ORM\\)?Table\([\s*]*name\s*=\s*"`?(\w+)', comment)
    return named[1] if named else snake(entity.name)


def _classes_in(file: Term) -> list[Term]:
    declared = (file.at(facts.Declared(number)) for number in range(len(file.file.facts.decls)))
    return [one for one in declared if one.decl and one.decl.kind == "class"]


def _cascades(attribute: Term) -> str:
    return " ".join(texts_of(keyword("cascade")(attribute))).replace("all", "persist remove")


DOCTRINE = with_orm(
    Framework("Doctrine", PHP, ("Doctrine\\ORM",), ()),
    Orm(
        (
            Model(Calls("Table Entity"), _table, holder=picks.decorated_class),
            Model(
                Files(files="(?i)entit|model"), _annotated_table, holder=_classes_in, by_holder=True
            ),
            Relation(
                Calls("OneToMany OneToOne ManyToMany ManyToOne"),
                picks.nothing,
                picks.first(keyword("targetEntity"), picks.then(picks.decorated, declared_type)),
                cascades=_cascades,
            ),
            Opens("getRepository", argument(0)),
            Access("writes", "persist remove", argument(0), on="any", when=_is_on_manager),
            Access(
                "writes",
                "flush",
                picks.each(changed_before, _edited_by_form),
                on="row",
                confirmed=False,
            ),
            Access("writes", "update delete"),
            MAKING,
            Access("reads", "find* count matching createQueryBuilder"),
            Access("reads", "find", argument(0), when=_is_on_manager),
        ),
        fetches="find* get*Result",
        scalars="count",
        loose=_entity_of_repository,
    ),
)
