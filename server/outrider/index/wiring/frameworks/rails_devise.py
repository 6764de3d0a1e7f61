"""The routes that Devise's `devise_for` adds for the modules of a model."""

from __future__ import annotations

from collections.abc import Iterator

from outrider.index.wiring.frameworks.rails_scopes import Options, mapping, text
from outrider.index.wiring.listing import modules
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of

_ROUTES = {
    # For each module its controller, and of each route the method, path, action and name.
    ("database_authenticatable", "sessions"): (
        "GET sign_in new new_*_session",
        "POST sign_in create *_session",
        "DELETE sign_out destroy destroy_*_session",
    ),
    ("recoverable", "passwords"): (
        "GET password/new new new_*_password",
        "GET password/edit edit edit_*_password",
        "PATCH,PUT password update *_password",
        "POST password create *_password",
    ),
    ("registerable", "registrations"): (
        "GET cancel cancel cancel_*_registration",
        "GET sign_up new new_*_registration",
        "GET edit edit edit_*_registration",
        "PATCH,PUT / update *_registration",
        "DELETE / destroy *_registration",
        "POST / create *_registration",
    ),
    ("confirmable", "confirmations"): (
        "GET confirmation/new new new_*_confirmation",
        "GET confirmation show *_confirmation",
        "POST confirmation create *_confirmation",
    ),
    ("lockable", "unlocks"): (
        "GET unlock/new new new_*_unlock",
        "GET unlock show *_unlock",
        "POST unlock create *_unlock",
    ),
}
_WITHOUT_ROUTES = {"rememberable", "trackable", "timeoutable", "validatable"}
_WITH_SESSIONS = {"two_factor_authenticatable", "two_factor_backupable", "ldap_authenticatable"}
"""Modules of other gems that bring the same routes as `database_authenticatable`."""


def devise_modules(call: Term, name: str, options: Options, root: str) -> set[str]:
    """What the model of `devise_for :users` lists in its own `devise` call."""
    from inflection import singularize, underscore

    model = underscore(text(options, "class_name", singularize(name))).replace("::", "/")
    files = modules(call.reading, [f"{root}app/models/{model}.rb"])
    used = texts_of(one for file in files for at in file.calls("devise") for one in at.arguments)
    return {"database_authenticatable" if one in _WITH_SESSIONS else one for one in used}


def are_all_known(used: set[str]) -> bool:
    """Whether the routes of these modules are all that `devise_routes` gives."""
    return bool(used) and used <= {module for module, _ in _ROUTES} | _WITHOUT_ROUTES


def devise_routes(
    call: Term, name: str, options: Options, used: set[str]
) -> Iterator[tuple[tuple[str, ...], str, Options]]:
    """Each route's methods, path and options, as if it were written out."""
    from inflection import singularize

    only, skipped = (texts_of([options[key]]) if key in options else [] for key in ("only", "skip"))
    controllers, names = mapping(options.get("controllers")), mapping(options.get("path_names"))
    singular = text(options, "singular", singularize(text(options, "as", name)))
    for (module, kind), routes in _ROUTES.items():
        spellings = {kind, kind.removesuffix("s")}
        is_left_out = {"all", *spellings} & set(skipped) or (only and not spellings & set(only))
        controller = text(controllers, kind, f"{text(options, 'module', 'devise')}/{kind}")
        for route in routes if module in used and not is_left_out else ():
            methods, path, action, alias = route.split()
            steps = ["registration"] * (kind == "registrations" and "registration" in names)
            steps += path.split("/")
            whole = "/".join([text(options, "path", name), *(text(names, at, at) for at in steps)])
            own = {"to": f"{controller}#{action}", "as": alias.replace("*", singular)}
            yield tuple(methods.split(",")), whole, {k: call.literal(v) for k, v in own.items()}
