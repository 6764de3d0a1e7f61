"""What a file is for, judged from its path by the conventions of the common languages."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from outrider.workspace.spelling import lies_in

FOLDER_FILES = ("__init__", "index", "mod")
"""Stems of the files that stand for their folder."""

_TEST = (
    r"(?i:(?:^|/)(?:tests?|specs?|e2e|cypress|testdata|testsuite|__(?:tests?|mocks|snapshots)__"
    r"|[^/]*[-_.]tests|tests[-_]\w+|e2e[-_]tests?"
    r"|(?:unit|integration|functional|android)[-_]?tests?"
    r"|(?:[^/]*[-_])?test[-_]?(?:utils?|helpers?))/)"
    r"|(?:^|/)src/(?:[a-z]\w*Test|testFixtures)/"  # Gradle's source sets
    r"|^t/"  # Perl's convention, which others borrow. Deeper down it is often a first letter.
    r"|(?:^|/)(?:test[-_][^/]*|tests?\.\w+|conftest\.py)$"
    r"|[-_.](?:tests?|spec|unittest)\.\w+$|\.(?:cy\.[jt]sx?|test-d\.ts|bats|feature)$"
    r"|[a-z0-9](?:Tests?|Spec|IT)\.(?:java|kt|scala|groovy|cs|fs|vb|php|swift|mm?|hs|cpp)$"
)
_GENERATED = (
    r"(?:^|(?=[-_./]))(?:"  # where each of these starts: other places are passed over quickly
    r"(?i:(?:^|/)(?:_vendor|_?vendored|third[-_]?party|bower_components|dist|_*generated_*"
    r"|\.next|\.nuxt|\.yarn|htmlcov|[^/]*\.(?:egg|dist)-info)/)"
    # Deeper down, these names are often a project's own packages.
    r"|^(?:_?build|out|target|obj|coverage)/"
    # A shop has vendors and a cluster has pods, so these count only where tools put copies.
    r"|(?:^|/)Pods/(?:Headers|Target Support Files)/|^(?:(?:ios|macos|Example)/)?Pods/"
    r"|(?:^|(?:^|/)(?:static|assets|public|wwwroot|js|css|javascripts?|stylesheets)/)[Vv]endor/"
    r"|/vendor/(?:bundle|composer|[\w-]+\.[a-z]{2,3})/"
    r"|[-.](?:min|bundle|umd)\.(?:[cm]?js|css)$|\.(?:[cm]?[jt]s|css)\.map$"
    r"|[_.](?:generated|gen|pb|pb2|pb2_grpc|freezed|g|[Dd]esigner)\.\w+$"
    r"|\.(?:lock|snap)$|-lock\.(?:json|yaml)$|(?:^|/)go\.sum$)"
)
_GENERATED_NOTICE = (
    r"(?m)^\s*(?://|#|/?\*|--|<!--).*(?:<auto-?generated|@generated\b"
    r"|(?i:generated\b.*\bdo not (?:edit|modify)))"
)
_NOTICE_CHARACTERS = 1_000
_LONG_LINE, _BLOCKS = 300, 3
_EXAMPLE = r"(?i)(?:^|/)_?(?:examples?|samples?|demos?|bench(?:es|marks?)?|docs?(?:_src)?)/"
_DOCUMENT = (
    r"(?i)\.(?:md|mdx|markdown|rst|txt|adoc|org|tex|rdoc|pod)$"
    r"|(?:^|/)(?:readme|licen[cs]e|copying|authors|changes|changelog|news|notice|install)$"
)
_DATA = r"(?i)\.(?:pot?|xlf|xliff|svg|csv|tsv|jsonl|ndjson|geojson|dat|log)$"
_TRANSLATION = (
    r"(?i)\.(?:pot?|xlf|xliff|resx|arb|strings)$|(?:^|/)messages_\w+\.properties$"
    r"|(?:^|/)(?:locales?|i18n|l10n|intl|translations?|lang(?:uages?|s)?)/(?:.*/)?"
    r"(?:[^/]*\.(?:json5?|ya?ml|properties|toml|ini|xml)"
    r"|[a-z]{2}(?:[-_][a-z]{2,4})?(?:/[^/]*)?\.(?:php|[cm]?[jt]s))$"
)
_LANGUAGES = (
    "af|am|ar|az|be|bg|bn|bs|ca|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fil|fr|ga|gl|gu|he|hi|hr|hu|hy"
    "|id|is|it|ja|ka|kk|km|kn|ko|ku|lt|lv|mk|ml|mn|mr|ms|my|nb|ne|nl|nn|no|pa|pl|pt|ro|ru|si|sk|sl"
    "|sq|sr|sv|sw|ta|te|th|tr|uk|ur|uz|vi|zh"
)
_TABLE = r"\.(?:json[5c]?|ya?ml|properties|toml|ini|xml|ftl)$"
_LOCALE = (
    rf"(?<![^/._-])(?P<language>[a-z]{{2,3}})(?:[-_](?:r?[A-Z]{{2}}|[a-z]{{2}}|[A-Z][a-z]{{3}}|419))*"
    # A module may be named for its language. In a folder that is, it is as likely to be a page.
    rf"(?=\.(?:php|[cm]?[jt]s)$|(?:/[^/]*)?{_TABLE})"
)
_FIXTURE = r"(?i)(?:^|/)(?:_*fixtures?_*|testdata|__snapshots__|cassettes)/"
_SOURCE = (
    r"\.(?:py[ix]?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|groovy|[ch](?:pp|xx)?|cc|hh|cs|fs"
    r"|rb|php|swift|mm?|lua|(?:ba|z)?sh|ps1|exs?|erl|hs|mli?|clj[sc]?|dart|zig|[Rr]|jl|p[lm]|sql"
    r"|astro|ipynb|gradle|sc|rake|ru|gemspec|pxd|hxx|inl|cuh?|vb|[Ss]|asm|coffee|elm|sol)$"
)
_TEMPLATE = (
    r"(?i)\.(?:x?html?|erb|haml|slim|jbuilder|blade\.php|twig|jinja2?|j2|njk|liquid|hbs|mustache"
    r"|ejs|pug|tmpl|tpl|gohtml|templ|cshtml|razor|xaml|aspx|jspx?|ftlh?|vm|h?eex|mdx)$"
    r"|(?:^|/)templates/.*\.(?:txt|xml)$"
)


def is_test(path: str) -> bool:
    """Tests, and the helpers and fixtures that are kept with them."""
    return re.search(_TEST, path) is not None


def is_generated(path: str) -> bool:
    """Vendored, built or minified copies, and other files that nobody here edits."""
    return re.search(_GENERATED, path) is not None


def says_generated(content: str) -> bool:
    """Whether a file opens with a comment that says that a tool wrote it."""
    return re.search(_GENERATED_NOTICE, content[:_NOTICE_CHARACTERS]) is not None


def is_minified(path: str, content: str) -> bool:
    """Whether most of a script lies on long lines that each hold several functions or blocks."""
    if not path.endswith((".js", ".mjs", ".cjs")):
        return False
    long = (line for line in content.split("\n") if len(line) > _LONG_LINE)
    dense = (line for line in long if line.count("){") + line.count("=>") >= _BLOCKS)
    return 2 * sum(map(len, dense)) > len(content)


def is_example(path: str) -> bool:
    """Kept to show or measure the project, and no part of it."""
    # On the JVM, `com/example/` is the usual name of a project's own package.
    return re.search(_EXAMPLE, re.split(r"/(?:java|kotlin|scala)/", path)[0] + "/") is not None


def is_document(path: str) -> bool:
    return re.search(_DOCUMENT, path) is not None


def is_data(path: str) -> bool:
    """Translations, tables and drawings: much text that says little about the code."""
    return re.search(_DATA, path) is not None


def is_translation(path: str) -> bool:
    """The texts of one human language, as opposed to the code that loads them."""
    return re.search(_TRANSLATION, path) is not None


def named_by_locale(paths: Iterable[str]) -> set[str]:
    """The translations in any folder: files whose paths differ only by a locale.

    Two must include English, since `id.js` and `is.js` are not Indonesian and Icelandic. Beside
    well-known languages, any short name of a data file is taken for a rarer one.
    """
    may_translate, locale = (
        re.compile(_TABLE + r"|\.(?:php|[cm]?[jt]s)$").search,
        re.compile(_LOCALE),
    )
    siblings = defaultdict[tuple[str, str], dict[str, str]](dict)
    for path in filter(may_translate, paths):
        for found in locale.finditer(path):
            siblings[path[: found.start()], path[found.end() :]][path] = found["language"]
    translations = set[str]()
    for languages in siblings.values():
        known = {path for path, name in languages.items() if re.fullmatch(_LANGUAGES, name)}
        if len(known) >= (2 if "en" in languages.values() else 3):
            translations |= known | set(filter(re.compile(_TABLE).search, languages))
    return translations


def is_fixture(path: str) -> bool:
    """Sample data, for tests or to fill a database."""
    return re.search(_FIXTURE, path) is not None


def is_bulk(path: str) -> bool:
    """Copies and data, which are large and seldom wanted."""
    return is_generated(path) or is_data(path)


def is_source(path: str) -> bool:
    """Written in a programming language, whether or not the index can parse it."""
    return re.search(_SOURCE, path) is not None


def is_code(path: str) -> bool:
    """A source file, or one with no suffix, which may be a script."""
    return is_source(path) or "." not in path.rpartition("/")[2]


def is_template(path: str) -> bool:
    """Markup with code in it."""
    return re.search(_TEMPLATE, path) is not None


def is_path(paths: Iterable[str], name: str) -> bool:
    """Whether `name` is a folder or a file among `paths`, at any depth."""
    return any(lies_in(path, name) for path in paths)


def module_path(path: str) -> str:
    """The path without its ending. A folder's front file goes by the folder's name."""
    folder, slash, name = path.rpartition("/")
    stem = name.rpartition(".")[0] or name
    return folder if folder and stem in FOLDER_FILES else folder + slash + stem
