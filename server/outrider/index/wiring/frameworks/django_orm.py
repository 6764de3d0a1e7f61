"""Tables of Django's models and migrations."""

from __future__ import annotations

import re

from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    ancestors,
    declarations,
)
from outrider.index.wiring.picks import argument, keyword
from outrider.index.wiring.rows import (
    PYTHON,
    Calls,
    Framework,
    Subclasses,
)
from outrider.index.wiring.tables.names import (
    assigned,
    own,
    text,
)
from outrider.index.wiring.tables.orms import migration, with_orm
from outrider.index.wiring.tables.rows import MAKING, Access, Model, Opens, Orm, Relation
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import is_true
from outrider.index.wiring.tracing import entry

_MARKS = ("apps.py", "migrations/__init__.py")


def _meta(model: Term, option: str) -> list[Term]:
    return [found for meta in own(model, "Meta") for found in own(meta, option)]


def _application(site: Term) -> str:
    """The label of the application that a file is in: its folder's name, unless `apps.py` says.

    That is the nearest folder with an `apps.py` or migrations, or else the one that holds `models`.
    """
    path, store = site.file.path, site.reading.store
    above = [path[: slash.start()] for slash in re.finditer("/", path)][::-1]
    marked = (at for at in above for mark in _MARKS if store.file(f"{at}/{mark}"))
    found = re.match(r"(.*?)/(?:models|migrations)(?:/|\.py)", path)
    folder = next(marked, found[1] if found else path.rpartition("/")[0])
    config = store.file(f"{folder}/apps.py")
    declared = site.reading.module(config).members if config else []
    label = text(label for one in declared if one.is_class for label in own(one, "label"))
    return label or folder.rpartition("/")[2]


def _table(model: Term) -> str:
    if is_true(_meta(model, "abstract")) or is_true(_meta(model, "proxy")):
        return ""
    label = text(_meta(model, "app_label")) or _application(model)
    return text(_meta(model, "db_table")) or f"{label}_{model.name.lower()}".lstrip("_")


def _migrated(call: Term) -> list[Term]:
    """The table of the model that an operation names."""
    name = text(picks.first(keyword("model_name"), argument(0, "name"))(call))
    store, label = call.reading.store, _application(call)

    def tables() -> dict[str, str]:
        folder = call.file.path.rpartition("migrations/")[0]
        files = store.files([p for p in store.words.holding("db_table") if p.startswith(folder)])
        declared = (one for file in files for one in call.reading.module(file).members)
        return {one.name.lower(): text(_meta(one, "db_table")) for one in declared if one.is_class}

    known: dict[str, str] = call.reading.once(("db_table", label), tables, {})
    options = picks.then(keyword("options"), lambda at: entry(at, "db_table"))
    chosen = known.get(name.lower()) or text(options(call))
    return [call.literal(chosen or f"{label}_{name.lower()}")] if name else []


def _with_column(field: Term) -> list[Term]:
    """The class that declares a column. That shows it to be a model, whatever library's base."""
    holder = next(field.around)
    is_column = holder.is_class and any(one.name != "output_field" for one in assigned(field))
    return [holder] if is_column and holder.decl and holder.decl.bases else []


def _target(field: Term) -> list[Term]:
    given = argument(0, "to")(field)
    return picks.enclosing_class(field) if text(given) == "self" else given


def _reverse_name(field: Term) -> list[Term]:
    end = "" if field.name == "OneToOneField" else "_set"
    default = (field.literal(one.name.lower() + end) for one in picks.enclosing_class(field))
    return keyword("related_name")(field) or list(default)


def _model_of_form(term: Term) -> list[Term]:
    """A form or a serializer saves the model that its `Meta` names."""
    if term.call and term.name[:1].isupper():
        made = (base for one in declarations(term.callee) for base in ancestors(one))
        return [model for one in made for model in _meta(one, "model")][:1]
    return []


def _model_of_view(view: Term) -> list[Term]:
    return own(view, "queryset") or own(view, "model")


_WRITING_VIEWS = (
    "CreateView UpdateView DeleteView ModelViewSet CreateModelMixin UpdateModelMixin "
    "DestroyModelMixin CreateAPIView ListCreateAPIView UpdateAPIView DestroyAPIView "
    "RetrieveUpdateAPIView RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView"
)
"""The generic views that write their model with no call in the application."""
_FIELDS = Calls("ForeignKey OneToOneField ManyToManyField")
_COLUMNS = Calls("ForeignKey OneToOneField CharField TextField DateTimeField", of="models")
_OPERATIONS = "CreateModel DeleteModel AddField RemoveField AlterField RenameField"
_READS = (
    "all filter exclude get first last count exists values values_list aggregate annotate order_by "
    "select_related prefetch_related select_for_update only in_bulk latest earliest aget afirst "
    "alast alatest aearliest acount aexists aaggregate ain_bulk iterator aiterator raw defer "
    "distinct dates datetimes"
)
_SHORTCUTS = "get_object_or_404 get_list_or_404 aget_object_or_404 aget_list_or_404"
_WRITES = (
    "create get_or_create update_or_create bulk_create bulk_update update create_user "
    "acreate aget_or_create aupdate_or_create abulk_create abulk_update aupdate"
)

DJANGO_ORM = with_orm(
    Framework(
        "Django's ORM",
        PYTHON,
        ("django.db", "django.contrib", "django.views", "rest_framework"),
        (migration(Calls(_OPERATIONS), _migrated),),
    ),
    Orm(
        (
            Model(Subclasses("Model AbstractUser AbstractBaseUser"), _table),
            Model(_COLUMNS, _table, holder=_with_column, by_holder=True),
            Relation(_FIELDS, picks.then(assigned, picks.own_name), _target),
            Relation(_FIELDS, _reverse_name, picks.enclosing_class, owner=_target),
            Opens(_SHORTCUTS, argument(0)),
            Opens("get_model", argument(-1)),
            Access("writes", _WRITES),
            Access("writes", "save delete asave adelete", on="any"),
            Access("writes", Subclasses(_WRITING_VIEWS), _model_of_view, confirmed=False),
            MAKING,
            Access("reads", _READS),
            Access("reads", _SHORTCUTS, argument(0)),
        ),
        stores="QuerySet Manager",
        managers="objects *_objects _default_manager _base_manager",
        fetches="get first *last *latest *earliest create *_or_create aget afirst acreate save",
        scalars="count acount exists aexists values values_list aggregate update delete",
        loose=_model_of_form,
    ),
)
