"""Tables of Laravel: Eloquent's models, the query builder and migrations."""

from __future__ import annotations

import re
from collections.abc import Callable

from outrider.index.languages.builder import NULL
from outrider.index.wiring import picks
from outrider.index.wiring.messages import named_classes
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import (
    PHP,
    Calls,
    Framework,
    Subclasses,
)
from outrider.index.wiring.tables.names import (
    own,
    plural,
    singular,
    snake,
    source,
    text,
)
from outrider.index.wiring.tables.orms import migration, with_orm
from outrider.index.wiring.tables.rows import Access, Linked, Model, Opens, Orm, Relation
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entries, items


def _table(model: Term) -> str:
    if re.match(r"\s*abstract\b", source(model)):
        return ""
    named = text(picks.inherited(lambda one: own(one, "table"))(model))
    if named or _is_base(model) or model.name.endswith("Pivot"):  # its relation gives it a table
        return named
    is_pivot = any(one.endswith("Pivot") for one in origins(model))
    return (singular if is_pivot else plural)(snake(model.name))


def _is_base(model: Term) -> bool:
    """Whether it is extended, and named as a base is. An extended `User` still has its table."""
    if not re.fullmatch(r"(Base|Abstract)([A-Z]\w*)?|(App|Eloquent)?Model", model.name):
        return False
    store, extends = model.reading.store, re.compile(rf"\bextends\s+[\w\\]*\b{model.name}\b")
    others = (path for path in store.words.holding(model.name) if path != model.file.path)
    return any(extends.search(store.content(path)) for path in others)


def _is_on(*facades: str) -> Callable[[Term], bool]:
    def is_on(call: Term) -> bool:
        start = [*call.earlier, call][0].receiver
        return bool(start and start.name in facades)

    return is_on


def _method_name(call: Term) -> list[Term]:
    return picks.then(picks.block, picks.own_name)(call)


def _pivot(call: Term, owner: Term) -> list[Term]:
    """The table between the two models of a many-to-many relation."""
    if call.name in ("morphToMany", "morphedByMany"):
        return argument(2, "table")(call) or picks.edited(argument(1, "name"), plural)(call)
    if call.name != "belongsToMany":
        return []
    related = picks.then(argument(0, "related"), named_classes)(call)
    models = [owner, *related[:1]]
    usual = "_".join(sorted(snake(one.name) for one in models))
    given = [one for one in argument(1, "table")(call) if one.expr != NULL]
    return given or [call.literal(usual)] * (len(models) == 2)


def _loaded(call: Term) -> list[Term]:
    """The relations that a call such as `with('posts.tags:id')` names, each on the one before."""
    every = call.arguments if call.name in ("with", "load", "loadMissing") else call.arguments[:1]
    given = [one for at in every for one in (*items(at), *(key for key, _ in entries(at)))]
    found = []
    for path in texts_of(given):
        holder = call.receiver
        for name in re.split(r"[: ]", path)[0].split("."):
            found.append(holder := holder and holder.member(name))
    return [one for one in found if one]


_PIVOTING = (
    "attach detach sync syncWithoutDetaching syncWithPivotValues toggle updateExistingPivot "
    "save saveMany saveQuietly create createMany firstOrCreate createOrFirst updateOrCreate"
)
_LOADS = (
    "with load loadMissing withCount loadCount has whereHas orWhereHas withWhereHas doesntHave "
    "whereDoesntHave whereRelation"
)
_RELATIONS = (
    "hasOne hasMany belongsTo belongsToMany morphOne morphMany morphToMany morphedByMany "
    "hasOneThrough hasManyThrough"
)
_WRITES = (
    "create createMany forceCreate firstOrCreate createOrFirst updateOrCreate updateOrInsert "
    "insert insertGetId insertOrIgnore upsert destroy truncate saveMany"
)
_ROW_WRITES = (
    "save saveQuietly saveOrFail update updateQuietly delete deleteQuietly forceDelete restore "
    "increment decrement touch"
)
_READS = (
    "where* find findOrFail findMany first firstOrFail firstWhere firstOrNew all get pluck count "
    "exists sum paginate select with latest orderBy* query value max min avg sole chunk chunkById "
    "cursor lazy simplePaginate cursorPaginate has doesntHave withCount doesntExist"
)

ELOQUENT = with_orm(
    Framework(
        "Eloquent",
        PHP,
        ("Illuminate",),
        (
            migration(
                Calls("create table drop dropIfExists", any_origin=True, when=_is_on("Schema")),
                argument(0),
            ),
        ),
    ),
    Orm(
        (
            Model(Subclasses("Model User Authenticatable Pivot MorphPivot"), _table),
            Relation(Calls(_RELATIONS, any_origin=True), _method_name, argument(0), join=_pivot),
            Opens("table", argument(0), by_name=True, when=_is_on("DB")),
            Access("writes", _WRITES),
            Access("writes", _ROW_WRITES, on="any"),
            Access("reads", _READS),
            Access("writes", _PIVOTING, of_join=True),
            Access("reads", _READS, of_join=True),
            Access("reads", _LOADS, _loaded, of_join=True),
            Access("reads", Linked(), of_join=True),
        ),
        scopes="scope[A-Z]*",
        managers="query newQuery",
        fetches="find* first* sole create make updateOrCreate get all",
        scalars="pluck count exists sum value toArray map",
    ),
)
