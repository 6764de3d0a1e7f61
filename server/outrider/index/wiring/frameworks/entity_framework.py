"""Tables of Entity Framework Core: its sets, configurations and migrations."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    declarations,
)
from outrider.index.wiring.mentions import declared, modules_with
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import (
    CSHARP,
    Calls,
    Framework,
)
from outrider.index.wiring.tables.names import (
    changed_before,
    declared_type,
    text,
)
from outrider.index.wiring.tables.orms import migration, with_orm
from outrider.index.wiring.tables.rows import MAKING, Access, Model, Opens, Orm, Relation, Typed
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import trace


def _configured(call: Term) -> list[Term]:
    """The entity of the builder that `ToTable` is called on."""
    root = [*call.earlier, call][0].receiver
    entities = [one for one in call.earlier if one.name == "Entity"]
    kinds = []
    for variable in declarations(root) if root and not entities else ():
        kinds += declared_type(variable)
        taker = next(variable.around).taker
        entities += [one for one in (taker, *trace(variable)) if one and one.name == "Entity"]
    given = map(picks.type_argument(), entities[:1] or kinds)
    return [one for kind in given for name in kind for one in declarations(name)][:1]


def _in_snapshot(call: Term) -> list[Term]:
    """The class that a model's snapshot names in a string, as in `Entity("Shop.Item", …)`."""
    entity = next(call.around).taker
    named = texts_of(entity.arguments[:1]) if entity and entity.name == "Entity" else []
    space, _, name = "".join(named[:1]).rpartition(".")
    if not (space and name.isidentifier()):
        return []
    heading = rf"(?s)namespace\s+{re.escape(space)}\s*[;{{].*\b(?:class|record)\s+{name}\b"
    modules = modules_with(call.reading, CSHARP, name, heading)
    return [one for at in modules for one in declared(at) if one.is_class and one.name == name][:1]


def _is_on_context(call: Term) -> bool:
    return any(re.search(r"DbContext(\(\))?\.\w+$", origin) for origin in origins(call.callee))


_first_argument = argument(0, "name")
_WRITES = "Add AddAsync AddRange AddRangeAsync Update UpdateRange Remove RemoveRange"
_READS = (
    "Where Find FindAsync First* Single* Any AnyAsync Count CountAsync LongCountAsync ToList "
    "ToListAsync ToArrayAsync ToDictionaryAsync Include Select OrderBy OrderByDescending "
    "AsNoTracking AsQueryable AsEnumerable FromSql* GetByIdAsync ListAsync Last* Sum* Max* Min* "
    "Average* All AllAsync GroupBy Join SelectMany Skip Take OfType ToArray AsTracking "
    "AsSplitQuery IgnoreQueryFilters AsAsyncEnumerable"
)

ENTITY_FRAMEWORK = with_orm(
    Framework(
        "Entity Framework",
        CSHARP,
        ("Microsoft.EntityFrameworkCore", "System.Data.Entity"),
        (
            migration(
                Calls("CreateTable DropTable RenameTable", any_origin=True, of="MigrationBuilder"),
                _first_argument,
            ),
            migration(
                Calls("AddColumn DropColumn AlterColumn RenameColumn", any_origin=True),
                argument(None, "table"),
            ),
        ),
    ),
    Orm(
        (
            Model(
                Calls("ToTable", any_origin=True),
                lambda call: text(_first_argument(call)),
                holder=_configured,
            ),
            Model(
                Calls("Table", any_origin=True),
                lambda call: text(_first_argument(call)),
                holder=picks.decorated_class,
            ),
            Model(
                Typed("DbSet IDbSet"),
                lambda field: field.name,
                holder=picks.then(declared_type, picks.type_argument(), declarations),
            ),
            Model(  # the models that are added by reflection, or only through a relation
                Calls("ToTable", any_origin=True, files=r"ModelSnapshot\.cs$"),
                lambda call: text(_first_argument(call)),
                holder=_in_snapshot,
            ),
            Relation(
                Typed(
                    "ICollection IEnumerable IList IReadOnlyCollection IReadOnlyList List HashSet"
                ),
                picks.nothing,
                declared_type,
                cascades=lambda _field: "Add* Update* Remove* DeleteAsync SaveChanges*",
            ),
            Opens("Set", picks.type_argument()),
            Access("writes", f"{_WRITES} ExecuteUpdate* ExecuteDelete* UpdateAsync DeleteAsync"),
            Access("writes", _WRITES, argument(0), on="row", when=_is_on_context),
            Access(
                "writes", "SaveChanges SaveChangesAsync", changed_before, on="row", confirmed=False
            ),
            Access("writes", "Attach AttachRange", confirmed=False),  # a new row is inserted
            MAKING,
            Access("reads", _READS),
        ),
        stores="DbSet IDbSet IQueryable *Repository",
        fetches="Find* First* Single* Last* To*",
        scalars="Any* Count* LongCount* Sum* Max* Min* Select",
    ),
)
