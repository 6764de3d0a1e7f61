"""Tables of Active Record's models and migrations."""

from __future__ import annotations

import re

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    ancestors,
    declarations,
)
from outrider.index.wiring.origins import origins, reopened
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import (
    RUBY,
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
from outrider.index.wiring.tables.rows import Access, Model, Orm, Relation
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import is_true
from outrider.index.wiring.tracing import results


def _setting(model: Term, name: str) -> list[Term]:
    """What a class's own body assigns, as in `self.table_name = "x"`."""
    calls = (call for call in model.calls(f"{name}=") if next(call.around).key == model.key)
    return [value for call in calls for value in call.arguments]


def _is_abstract(model: Term) -> bool:
    """`ActiveRecord::Base` is among a model's classes too, if the project reopens it."""
    is_root = reopened(model) or model.name == "ApplicationRecord"
    return bool(is_root or is_true(_setting(model, "abstract_class")))


def _without_affixes(name: str) -> str:
    """Drops the unknown ends of a name such as `#{table_name_prefix}users`, most often empty."""
    whole = re.fullmatch(rf"{HOLE}?([a-z](?:\w*[a-z0-9])?){HOLE}?", name)
    return whole[1] if whole else name


def _table(model: Term) -> str:
    given = picks.edited(lambda at: _setting(at, "table_name"), _without_affixes)
    if named := text(given(model)):
        return named
    bases = [one for one in ancestors(model) if one.decl and one.decl.kind == "class"]
    if _is_abstract(model) or any(b.name != model.name and not _is_abstract(b) for b in bases):
        return ""  # a subclass of a model shares its table
    return _prefix(model) + plural(snake(model.name))


def _prefix(model: Term) -> str:
    """That of the module around a model, or the table of the model around it in the singular."""
    written = re.match(r"\s*class\s+([\w:]+)::", source(model))
    outer = next(model.around)
    if written:
        scope = model.decl.scope if model.decl else 0
        named = declarations(model.at(facts.Name(written[1].split("::")[-1], scope, facts.END)))
        outer = next(iter(named), outer)
    for part in ancestors(outer):
        if prefix := text(picks.then(lambda at: own(at, "table_name_prefix"), results)(part)):
            return prefix
    is_model = outer.is_class and "ActiveRecord.Base" in origins(outer)
    return f"{singular(table)}_" if is_model and (table := _table(outer)) else ""


def _target(call: Term) -> list[Term]:
    name = picks.first(keyword("source"), argument(0))
    return keyword("class_name")(call) or picks.edited(name, singular)(call)


def _cascades(call: Term) -> str:
    return "destroy*" if text(keyword("dependent")(call)) in _DEPENDENT else ""


_DEPENDENT = ("destroy", "destroy_async", "delete", "delete_all", "nullify")
_ALTERS = (
    "create_table change_table drop_table rename_table add_column remove_column rename_column "
    "change_column add_reference remove_reference"
)
_ROW_WRITES = (
    "save save! update update! update_attribute update_column update_columns destroy destroy! "
    "touch increment! decrement! toggle!"
)
_WRITES = (
    "create create! find_or_create_by find_or_create_by! create_or_find_by create_or_find_by! "
    "first_or_create first_or_create! insert insert! insert_all insert_all! upsert upsert_all "
    "update_all delete_all destroy_all delete_by destroy_by touch_all update_counters "
    "increment_counter decrement_counter"
)
_READS = (
    "where find find_by find_by! find_each find_in_batches find_or_initialize_by all first last "
    "take pluck pick ids count sum maximum minimum average exists? any? order joins includes "
    "select sole find_sole_by find_by_sql first! last! take! in_batches many? none? one? "
    "calculate group limit distinct left_joins left_outer_joins preload eager_load"
)

ACTIVE_RECORD = with_orm(
    Framework(
        "Active Record",
        RUBY,
        ("ActiveRecord",),
        (migration(Calls(_ALTERS, any_origin=True, files=r"(^|/)db/"), argument(0)),),
    ),
    Orm(
        (
            Model(Subclasses("Base", of="ActiveRecord"), _table),
            Relation(
                Calls("has_many has_one belongs_to has_and_belongs_to_many", any_origin=True),
                argument(0),
                _target,
                cascades=_cascades,
            ),
            Access("writes", _WRITES),
            Access("writes", _ROW_WRITES, on="any"),
            Access("writes", "delete", on="row", when=lambda call: not call.arguments),
            Access("writes", "delete <<", confirmed=False),  # it may write a join table instead
            Access("reads", _READS),
        ),
        fetches="new build create create! find find_by* find_or_* first* last take to_a",
        scalars="pluck pick ids count size sum maximum minimum average map *[?] *_id id to_s name",
    ),
)
