"""Signs that a framework or the language may call a symbol, with no call in the workspace."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from outrider.index import facts
from outrider.index.model import Hook, Span
from outrider.index.queries.aliases import base_name
from outrider.index.queries.kinship import known_ancestors
from outrider.index.queries.symbols import span_of
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import Binding, Entity, Instance
from outrider.index.search.roles import is_test
from outrider.workspace.text import Unreadable

_DECORATOR = re.compile(rb"(?:^\s*(?:#?\[|(?=@))|(?<=\s)(?=@))@?(\w[\w.:\\]*)")
"""`@app.get`, `#[test]` or `[HttpGet]`."""
_INERT = frozenset((
    "staticmethod", "classmethod", "property", "cached_property", "abstractmethod", "overload",
    "setter", "final", "wraps", "cache", "lru_cache", "contextmanager", "asynccontextmanager",
    "dataclass", "Override", "override", "Deprecated", "deprecated", "Obsolete", "SuppressWarnings",
    "Suppress", "SafeVarargs", "FunctionalInterface", "Nullable", "NonNull", "JvmStatic", "throws",
    "interface", "inline", "derive", "allow", "cfg", "must_use", "doc", "discardableResult",
    "JvmOverloads", "JvmField", "JvmName", "Throws", "OptIn", "Volatile", "Synchronized",
    "Transactional", "Nonnull", "NotNull", "Slf4j", "atomic", "VisibleForTesting", "Async",
))  # fmt: skip
"""Decorators that hand nothing to a framework, such as the languages' own."""
_ONLY_MADE = ("Service", "Injectable", "Component", "Repository", "Singleton")
"""A container makes a class with such a mark, but does not call its plain methods."""
_PRIVATE = re.compile(rb"\bprivate\b")
PLAIN_BASES = ("object", "Object", "ABC", "Generic", "Protocol")
"""They call nothing that a subtype declares."""
_COMMENT = re.compile(rb"\s*(?://|/?\*|#(?!\[))")
_EXPORTED = re.compile(r"//(?:export|go:wasmexport|go:linkname)\b")
_OVERRIDE = re.compile(rb"\b[Oo]verride\b")
_SPECIAL = re.compile(
    r"__\w+|[Mm]ain|init|deinit|initialize|constructor|subscript|operator\b.*|\w+=|method_missing"
    r"|to_s|toString|toJSON|String|Error|ServeHTTP|(?:Unm|M)arshal(?:JSON|XML|Text|YAML)"
)
"""Functions that syntax or a standard library calls without naming them."""
_REGISTERING = (
    r"\b((?:Try)?Add(?:Keyed)?(?:Scoped|Transient|Singleton|HostedService|HttpClient|DbContext\w*"
    r"|Subscription|\w*Behavior)|UseMiddleware|RegisterType|MapHub|MapGrpcService|useClass"
    r"|singleton|scoped|bind(?=\(\w+(?:::|\.)class))\b\s*[<(:][^;]*?\b"
)
"""Comes before the name of a class that is handed to a container of services."""
_SCRIPT = r"\.[cm]?[jt]sx?"
_CONVENTIONS = (
    ("Next.js", rf"(?:^|/)app/(?:.*/)?(?:page|layout|route|sitemap){_SCRIPT}$",
     "generateMetadata generateStaticParams generateViewport generateSitemaps"),
    ("Next.js", rf"(?:^|/)pages/.*{_SCRIPT}$", "getServerSideProps getStaticProps getStaticPaths"),
    ("Next.js", rf"^(?:src/)?(?:middleware|instrumentation){_SCRIPT}$", "middleware register"),
    ("SvelteKit", r"/(?:\+[\w.@]+|hooks\.\w+)\.[jt]s$", "load handle handleError handleFetch"),
    ("Vue", r"\.vue$",
     "data setup render beforeCreate created beforeMount mounted beforeUpdate updated activated "
     "deactivated beforeUnmount unmounted beforeDestroy destroyed errorCaptured beforeRouteEnter "
     "beforeRouteUpdate beforeRouteLeave"),
    ("Angular", r"\.ts$", "ngOn[A-Z]\\w+ ngAfter[A-Z]\\w+ ngDoCheck"),
    ("React", rf"{_SCRIPT}$", "getDerivedStateFrom(?:Props|Error) componentDid[A-Z]\\w+"),
    ("Spring Data", r"Repository\w*Impl\.(?:java|kt)$", r"\w*Repository\w+Impl"),
    ("Laravel", r"Manager\.php$", r"create\w+Driver"),
    ("NestJS", r"\.ts$", "onModule(?:Init|Destroy) (?:on|before)Application(?:Bootstrap|Shutdown)"),
    ("ASP.NET", r"ViewComponent\.cs$", "Invoke InvokeAsync"),
    ("ASP.NET", r"(?:Startup|Middleware)\.cs$", "Configure ConfigureServices Invoke InvokeAsync"),
    ("Django", r"(?i)middleware(?:s?\.py$|/)", "process_(?:view|exception|template_response)"),
    ("Laravel", r"/(?:Http/Middleware|Listeners|Jobs)/.*\.php$", "handle terminate failed"),
    ("Laravel", r"/Observers/.*\.php$", "retrieved [a-zA-Z]+(?:ing|ed)"),
    ("Laravel", r"/Policies/.*\.php$", "before viewAny view create update delete restore"),
    ("Pundit", r"(?:^|/)app/policies/.*\.rb$", r"\w+\? resolve"),
)  # fmt: skip
"""A framework, the paths where it looks, and patterns for the names that it calls there."""
_PLACES = (
    ("Django", r"/(?:management/commands/[^_/][^/]*|templatetags/[^_/]\w*)\.py$"),
    ("Django", r"/migrations/\d{4}_\w+\.py$"),
    ("Alembic", r"/(?:migrations|alembic)/(?:versions/\w+|env)\.py$"),
    ("pytest", r"/conftest\.py$"),
    ("Rails", r"/(?:config/(?:initializers|environments)|db/migrate)/.*\.rb$|/lib/tasks/.*\.rake$"),
    ("Stimulus", r"/javascript/controllers/.*_controller\.[jt]s$"),
    ("Laravel", r"/(?:database/migrations|app/Console/Commands|app/Policies)/.*\.php$"),
    ("Laravel", r"/DatabaseSeeder\.php$"),
    ("Next.js", rf"/app/(?:.*/)?(?:page|layout|route|loading|not-found){_SCRIPT}$"),
    ("SvelteKit", r"/routes/(?:.*/)?\+[\w.@]+$"),
)  # fmt: skip
"""A framework, and the files that it loads with no import."""


def hooks(resolver: Resolver, target: Entity) -> list[Hook]:
    """The signs for one declaration, strongest first."""
    holder, decl = resolver.inheritance.holder(target), target.decl
    found = [Hook("decorated", name, span) for name, span in decorators(resolver, target)]
    is_plain_method = decl.name != target.file.language.constructor and target.is_function
    head = _head(resolver, target)
    is_operator = any(re.search(rb"\boperator .*\bfun ", line) for _, line in head)
    if is_plain_method and (is_operator or _SPECIAL.fullmatch(decl.name)):
        found.append(Hook("special", decl.name, span_of(target)))
    above = resolver.store.workspace.read(target.file.path).line(decl.line - 1)
    if exported := _EXPORTED.match(above):
        span = Span(target.file.path, decl.line - 1, *exported.span())
        found.append(Hook("decorated", exported[0], span))
    found += [*_registrations(resolver, target, holder), *_conventions(target)]
    is_marked = any(_OVERRIDE.search(line) for _, line in head)
    is_method = holder and is_plain_method and decl.name != holder.decl.name
    is_private = is_method and any(_PRIVATE.search(line) for _, line in head)
    bases = _outside_bases(resolver, holder or target)
    if is_marked and holder and not _overrides_own(resolver, holder, decl.name):
        found += [Hook("overrides", *base) for base in islice(bases, 1)]
    elif not (is_marked or is_private or (holder and _is_bound_early(target))):
        calling = (base for base in bases if base[0] not in PLAIN_BASES)
        found += [Hook("inherits", *base) for base in islice(calling, 1)]
    for name, span in decorators(resolver, holder) if holder and not is_private else ():
        if not (is_method and name in _ONLY_MADE):
            found.append(Hook("in decorated type", name, span))
    return found


def _is_bound_early(member: Entity) -> bool:
    """Whether it is static in a language where a base cannot call a subtype's static members."""
    is_dynamic = member.file.path.endswith((".py", ".rb", ".php"))
    return bool(member.decl.flags & facts.STATIC) and not (is_dynamic and member.is_function)


def finder_of(path: str) -> str:
    """The framework that loads a file because of where it is. Empty if none is known to."""
    return next((name for name, paths in _PLACES if re.search(paths, f"/{path}")), "")


def decorators(resolver: Resolver, entity: Entity) -> list[tuple[str, Span]]:
    """The decorators, annotations or attributes on a declaration that may register it."""
    return [
        (name, Span(entity.file.path, number, *match.span(1)))
        for number, line in _head(resolver, entity)
        for match in _DECORATOR.finditer(line)
        if (name := match[1].decode().rstrip(".:")).rpartition(".")[2] not in _INERT
    ]


def _registrations(resolver: Resolver, target: Entity, holder: Entity | None) -> Iterator[Hook]:
    """Where a class is handed to a container, which then calls its constructor."""
    constructors = (target.file.language.constructor, holder and holder.decl.name)
    made = holder if holder and target.decl.name in constructors else target
    if made.decl.kind != "class":
        return
    store, name = resolver.store, made.decl.name
    registering = re.compile(rf"{_REGISTERING}{re.escape(name)}\b")
    for path in store.words.holding(name):
        with suppress(Unreadable):
            text = store.workspace.read(path)
            for number, line in enumerate(text.lines, 1) if not is_test(path) else ():
                found = registering.search(line) if name in line else None
                if found and _names(resolver, path, number, made):
                    start = len(line[: found.start()].encode(errors="replace"))
                    yield Hook(
                        "injected", found[1], Span(path, number, start, start + len(found[1]))
                    )
                    return


def _names(resolver: Resolver, path: str, line: int, entity: Entity) -> bool:
    """Whether code on a line means a declaration, and not a namesake."""
    file = resolver.store.file(path)
    refs = [ref for ref in file.facts.refs(entity.decl.name) if ref.line == line] if file else []
    meant = (one for ref in refs if file for one in resolver.meanings(file, ref.expr))
    return any(isinstance(one, Binding) and entity in one.entities for one in meant)


def _conventions(target: Entity) -> Iterator[Hook]:
    for framework, paths, names in _CONVENTIONS:
        is_named = re.fullmatch(names.replace(" ", "|"), target.decl.name)
        if is_named and re.search(paths, target.file.path):
            yield Hook("convention", framework, span_of(target))


def _head(resolver: Resolver, entity: Entity) -> list[tuple[int, bytes]]:
    """The numbered lines of a declaration up to its name, with Rust's attributes above it."""
    text, decl = resolver.store.workspace.read(entity.file.path), entity.decl
    first = decl.first_line
    while text.line(first - 1).lstrip().startswith(("#[", "///")):
        first -= 1
    lines = [(n, text.line(n).encode(errors="replace")) for n in range(first, decl.line + 1)]
    lines[-1] = decl.line, lines[-1][1][: decl.column]
    return [(number, line) for number, line in lines if not _COMMENT.match(line)]


def _overrides_own(resolver: Resolver, holder: Entity, name: str) -> bool:
    """Whether a base that the workspace declares has a member of this name."""
    return any(
        base.file.facts.named(base.decl.body, name)
        for base in known_ancestors(resolver, holder)[1:]
    )


def _outside_bases(resolver: Resolver, entity: Entity) -> Iterator[tuple[str, Span]]:
    """The bases that the workspace does not declare, nearest first, each with what names it."""
    ancestors = known_ancestors(resolver, entity)
    for ancestor in ancestors:
        for part in resolver.inheritance.parts(ancestor):
            for base in part.decl.bases:
                if isinstance(base, facts.Result):  # such as `extends Guard("jwt")`
                    maker = base_name(part.file.facts.call(base.call).callee)
                    made = resolver.types.instances(part.file, base)
                    if maker and not any(isinstance(value, Instance) for value in made):
                        yield maker, span_of(part)
            for base in filter(base_name, part.decl.bases):
                values = resolver.types.instances(part.file, base)
                own = [v.of for v in values if isinstance(v, Instance)]
                if part.file.language.outlined:
                    own = [a for a in ancestors if a != ancestor and a.decl.name == base_name(base)]
                if all(other.file.is_prelude for other in own):
                    yield base_name(base), span_of(part)
