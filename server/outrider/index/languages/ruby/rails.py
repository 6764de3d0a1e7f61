"""What Rails does with no code to say so, such as giving a view its helpers and variables."""

from __future__ import annotations

import re

from outrider.index import facts
from outrider.index.languages.ruby import BARE
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import UNKNOWN, Entity, Instance, Meaning, Outside
from outrider.index.storage.store import File

_HELPER = re.compile(r"(?:^|/)app/helpers/")
_FORWARDING = ("ActionMailer.Base", "Devise.Mailer", "ActiveSupport.CurrentAttributes")
_VIEW = re.compile(r"((?:.*/)?app)/views/(.+)/")


def is_view(file: File) -> bool:
    """Whether a file's code runs with a view as `self`."""
    return bool(_VIEW.match(file.path) or _HELPER.search(file.path)) or file.path.endswith(".erb")


def forwards_to_instance(lookup: Lookup, of: Instance) -> bool:
    """Whether a class passes the calls that it lacks to an instance, as a mailer does."""
    bases = lookup.inheritance.lineage(of)
    return any(isinstance(base, Outside) and base.origin in _FORWARDING for base in bases)


def helpers(lookup: Lookup, name: str) -> list[Entity]:
    """The methods of a name that views have: those of helpers, and by `helper_method`."""

    def search() -> list[Entity]:
        return [
            method
            for method in lookup.namespaces.named(lookup.language, name, BARE)
            if method.owner and not method.decl.flags & facts.STATIC
            if (_HELPER.search(method.file.path) and method.owner.decl.kind == "module")
            or (name,) in _exposed(method.file)
        ]

    return lookup.memo.once(("helpers", name), search, circular=[], too_deep=[])


def assigned(lookup: Lookup, view: File, name: str) -> list[Meaning]:
    """An instance variable of the controller or mailer that a view's folder is named after.

    Any other may render the view too, so the variable may also be unknown.
    """
    place = _VIEW.match(view.path)
    paths = (r"\1/controllers/\2_controller.rb", r"\1/mailers/\2.rb")
    found = [
        meaning
        for path in (map(place.expand, paths) if place else ())
        if path in lookup.store.workspace and (file := lookup.store.file(path))
        for number, decl in enumerate(file.facts.decls)
        if decl.kind == "class"
        for meaning in lookup.recursion.declared(
            Instance(Entity(file, number)), name, space=facts.FIELDS
        )
    ]
    return [*found, UNKNOWN]


def _exposed(file: File) -> list[object]:
    """The parts of each text that a file passes to `helper_method`."""
    calls = (file.facts.call(ref.call) for ref in file.facts.refs("helper_method") if ref.call >= 0)
    return [one.parts for call in calls for one in call.arguments if isinstance(one, facts.Text)]
