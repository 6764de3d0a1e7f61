"""The routes that one call stands for in Laravel: a resource, or `Auth::routes()`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import entries

Settings = list[tuple[str, list[Term]]]
"""What is chained to a route or given as its options: each name, with its arguments."""
_ACTIONS = (
    # The action, its methods, whether it is about one item, and what its path ends in.
    ("index", "GET", False, ""),
    ("create", "GET", False, "/create"),
    ("store", "POST", False, ""),
    ("show", "GET", True, ""),
    ("edit", "GET", True, "/edit"),
    ("update", "PUT PATCH", True, ""),
    ("destroy", "DELETE", True, ""),
)
_SIGN_IN = (
    # The option that switches it, its method, path and action, and any name.
    "login GET login Login@showLoginForm login",
    "login POST login Login@login",
    "logout POST logout Login@logout logout",
    "register GET register Register@showRegistrationForm register",
    "register POST register Register@register",
    "reset GET password/reset ForgotPassword@showLinkRequestForm password.request",
    "reset POST password/email ForgotPassword@sendResetLinkEmail password.email",
    "reset GET password/reset/{token} ResetPassword@showResetForm password.reset",
    "reset POST password/reset ResetPassword@reset password.update",
    "confirm GET password/confirm ConfirmPassword@showConfirmForm password.confirm",
    "confirm POST password/confirm ConfirmPassword@confirm",
    "verify GET email/verify Verification@show verification.notice",
    "verify GET email/verify/{id}/{hash} Verification@verify verification.verify",
    "verify POST email/resend Verification@resend verification.resend",
)


class Action(NamedTuple):
    name: str
    methods: tuple[str, ...]
    path: str
    route_name: str


def actions(kind: str, resource: str, settings: Settings) -> Iterator[Action]:
    """For a call such as `apiResource`. A dot in `resource` nests it, and a slash is a prefix."""
    from inflection import singularize

    given = dict(settings)
    prefix, _, resource = resource.strip("/").rpartition("/")
    parts, keys, names = (
        resource.split("."),
        _pairs(settings, "parameter"),
        _pairs(settings, "name"),
    )
    is_single = "singleton" in kind.lower()
    left_out = set(texts_of(given.get("except", [])))
    left_out |= {"create", "edit"} if kind.startswith("api") else set()
    if is_single and "creatable" not in given:
        left_out |= (
            {"create", "store"} if "destroyable" in given else {"create", "store", "destroy"}
        )
    steps = [f"{one}/{{{keys.get(one, singularize(one)).replace('-', '_')}}}" for one in parts]
    base = [one for one in given.get("names", []) if not entries(one)]
    for action, methods, is_item, end in _ACTIONS:
        if action in left_out or (is_single and action == "index"):
            continue
        if "only" in given and action not in texts_of(given["only"]):
            continue
        first = -1 if is_item and "shallow" in given else 0
        last = steps[-1] if is_item and not is_single else parts[-1]
        path = "/".join([prefix, *[*steps[:-1], last][first:]]) + end
        name = ".".join(
            [*texts_of(given.get("as", [])), *(texts_of(base) or parts[first:]), action]
        )
        yield Action(action, tuple(methods.split()), path, names.get(action, name))


def sign_in_routes(call: Term) -> Iterator[tuple[tuple[str, ...], str, str, str]]:
    """The methods, path, action and name of each route that `Auth::routes()` adds."""
    given = {key.name: texts(value)[0] for one in call.arguments for key, value in entries(one)}
    switches = {"verify": "false"} | given
    for option, method, path, action, *name in map(str.split, _SIGN_IN):
        if switches.get(option, "").lower() != "false":
            yield (method,), path, "Auth\\" + action.replace("@", "Controller@"), "".join(name)


def _pairs(settings: Settings, name: str) -> dict[str, str]:
    """What `name(key, value)` and `names([key => value])` give."""
    found = {}
    for key, given in settings:
        if key == name and len(given) == 2:
            found[texts(given[0])[0]] = texts(given[1])[0]
        elif key == f"{name}s":
            found |= {at.name: texts(value)[0] for one in given for at, value in entries(one)}
    return found
