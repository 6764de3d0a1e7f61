"""The members that Lombok generates. Each is one symbol with the field or class it comes from."""

from __future__ import annotations

from collections.abc import Iterable

from outrider.index import facts
from outrider.index.facts import (
    METHODS,
    STATIC,
    TYPES,
    VALUES,
    Apply,
    CallSite,
    Decl,
    Declared,
    DeclKind,
    Expr,
    Imported,
    Member,
    Name,
    Scope,
    This,
)
from outrider.index.languages import base
from outrider.index.languages.builder import NULL, Builder
from outrider.index.languages.java import CONSTRUCTOR

_LOGGERS = {
    "Slf4j": ("org.slf4j", "Logger"),
    "XSlf4j": ("org.slf4j.ext", "XLogger"),
    "Log": ("java.util.logging", "Logger"),
    "Log4j": ("org.apache.log4j", "Logger"),
    "Log4j2": ("org.apache.logging.log4j", "Logger"),
    "CommonsLog": ("org.apache.commons.logging", "Log"),
    "JBossLog": ("org.jboss.logging", "Logger"),
    "Flogger": ("com.google.common.flogger", "FluentLogger"),
}
_BOOLEAN = facts.TypeOf(facts.Builtin("$boolean"))
_BUILDER = "$Builder"
"""The name by which a builder finds that of its class's base."""


class Lombok:
    """Adds to a class whose written members have been read."""

    def __init__(self, builder: Builder, owner: int) -> None:
        self._b, self._owner, self._class = builder, owner, builder.decls[owner]
        self._asked = self._annotations(self._class)
        names = builder.scopes[self._class.body].names
        self._written = sorted({number for numbers in names.values() for number in numbers})
        self._fields = [n for n in self._written if builder.decls[n].kind == "field"]
        self._own_fields = [n for n in self._fields if not builder.decls[n].flags & STATIC]

    def generate(self) -> None:
        for field in self._fields:
            self._accessors(field)
        self._constructors()
        for number in (self._owner, *self._written):
            decl = self._b.decls[number]
            is_builder = self._annotations(decl).keys() & {"Builder", "SuperBuilder"}
            if is_builder and (number == self._owner or decl.kind == "method"):
                self._builder(number)
        for kind in self._asked.keys() & _LOGGERS:
            package, name = _LOGGERS[kind]
            log = self._b.decls[self._add("log", "field", self._class.body, VALUES | STATIC)]
            log.type = Member(Imported(package), name, TYPES)
            log.line, log.column = self._class.line, self._class.column
            log.first_line = log.last_line = log.line

    def _accessors(self, number: int) -> None:
        field = self._b.decls[number]
        asked = (self._asked if number in self._own_fields else {}) | self._annotations(field)
        style = asked.get("Accessors")
        is_fluent = _option(style, "fluent") == "true"
        chains = (_option(style, "chain") or _option(style, "fluent")) == "true"
        name, is_flag = field.name, field.type == _BOOLEAN
        has_prefix = is_flag and name.startswith("is") and name[2:3].isupper()
        title = name[2:] if has_prefix else name[:1].upper() + name[1:]
        body, this = self._class.body, This(self._owner)
        if _wants(asked, "Getter", "Data", "Value"):
            getter = name if is_fluent else ("is" if is_flag else "get") + title
            self._method(getter, body, number, field.type)
        if _wants(asked, "Setter", "Data") and not field.flags & facts.FINAL:
            setter = name if is_fluent else f"set{title}"
            self._method(setter, body, number, this if chains else NULL, [field.type])
        if _wants(asked, "With", "Wither"):
            self._method(f"with{title}", body, number, this, [field.type])

    def _constructors(self) -> None:
        decls, asked = self._b.decls, self._asked
        fields = [decls[number] for number in self._own_fields]
        every = [f for f in fields if not (f.flags & facts.FINAL and f.value)]
        required = [
            f
            for f in every
            if f.flags & facts.FINAL or ("NonNull" in self._annotations(f) and not f.value)
        ]
        taken = {"NoArgsConstructor": [], "RequiredArgsConstructor": required}
        taken["AllArgsConstructor"] = every
        is_written = CONSTRUCTOR in self._b.scopes[self._class.body].names
        if not (is_written or asked.keys() & taken):
            taken |= {"Data": required, "Value": every, "Builder": every}
        for kind in sorted(asked.keys() & taken):
            types = [field.type for field in taken[kind]]
            factory = _option(asked[kind], "staticName") or _option(
                asked[kind], "staticConstructor"
            )
            for name in filter(None, (CONSTRUCTOR, factory)):
                self._method(
                    name, self._class.body, self._owner, Declared(self._owner), types, STATIC
                )

    def _builder(self, source: int) -> None:
        """A class with a method for each field, or for each parameter of the method `source`."""
        b, decl, body = self._b, self._b.decls[source], self._class.body
        asked = self._annotations(decl)
        options = asked.get("Builder") or asked["SuperBuilder"]
        name = _option(options, "builderClassName") or f"{self._class.name}Builder"
        if written := b.scopes[body].names.get(name):
            number = written[0]
        else:
            number = self._add(name, "class", body, TYPES, self._owner)
            b.scopes.append(Scope("class", body, number))
            b.decls[number].body = len(b.scopes) - 1
        builder = b.decls[number]
        if builder.body < 0:
            return
        if "SuperBuilder" in asked:
            b.scopes[body].names[_BUILDER] = [number]
            bases = (one.base if isinstance(one, Apply) else one for one in self._class.bases[:1])
            builder.bases += tuple(Member(one, _BUILDER, TYPES) for one in bases)
        prefix, this = _option(options, "setterPrefix"), This(number)
        for part in self._own_fields if source == self._owner else decl.parameters:
            field = b.decls[part]
            setters = {field.name: field.type}
            if singular := self._annotations(field).get("Singular"):
                setters[_option(singular, "value") or _singular(field.name)] = None
            for setter, held in setters.items():
                spelled = prefix + setter[:1].upper() + setter[1:] if prefix else setter
                self._method(spelled, builder.body, part, this, [held])
        built = decl.type if decl.kind == "method" and decl.type else Declared(self._owner)
        self._method(_option(options, "buildMethodName") or "build", builder.body, source, built)
        start = _option(options, "builderMethodName") or "builder"
        self._method(start, body, source, Declared(number), flags=STATIC)
        if _option(options, "toBuilder") == "true":
            self._method("toBuilder", body, source, Declared(number))

    def _method(
        self,
        name: str,
        scope: int,
        source: int,
        result: Expr,
        takes: Iterable[Expr] = (),
        flags: int = 0,
    ) -> None:
        """Adds a method, unless the scope has one of that name with as many parameters."""
        b, types = self._b, list(takes)
        namesakes = (b.decls[number] for number in b.scopes[scope].names.get(name, ()))
        if any(one.kind == "method" and len(one.parameters) == len(types) for one in namesakes):
            return
        method = b.decls[self._add(name, "method", scope, METHODS | flags, source)]
        method.type = result
        method.parameters = tuple(range(len(b.decls), len(b.decls) + len(types)))
        b.decls += [Decl("", "parameter", scope, 0, 0, 0, 0, type=held) for held in types]

    def _add(self, name: str, kind: DeclKind, scope: int, flags: int, source: int = -1) -> int:
        decl = Decl(name, kind, scope, 0, 0, 0, 0, flags)
        if source >= 0:
            decl.flags, decl.value = flags | facts.GENERATED, Declared(source)
        self._b.decls.append(decl)
        self._b.bind(len(self._b.decls) - 1, scope)
        return len(self._b.decls) - 1

    def _annotations(self, decl: Decl) -> dict[str, CallSite]:
        calls = (self._b.calls[number] for number in decl.decorators)
        return {c.callee.name: c for c in calls if isinstance(c.callee, Name | Member)}


def _wants(asked: dict[str, CallSite], own: str, *implying: str) -> bool:
    if own in asked:
        return _option(asked[own], "value") != "NONE"
    return any(name in asked for name in implying)


def _option(annotation: CallSite | None, name: str) -> str:
    """The text, or the constant's name, that an annotation is given for an element."""
    if annotation is None:
        return ""
    given = dict(zip(annotation.keywords or ("value",), annotation.arguments, strict=False))
    value = base.as_key(given.get(name))
    return (
        value.name if isinstance(value, Name | Member) else value if isinstance(value, str) else ""
    )


def _singular(plural: str) -> str:
    for ending, replacement in (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("s", "")):
        if plural.endswith(ending):
            return plural.removesuffix(ending) + replacement
    return plural
