"""Where the settings of build back ends and of pytest say that a project's packages are."""

from __future__ import annotations

import ast
import configparser
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from posixpath import basename, dirname, join

from outrider.index.languages.folders import joined
from outrider.index.languages.language import Tree
from outrider.index.languages.manifests import parsed, strings, table, tables

Folders = Iterator[tuple[str, str]]
"""Packages, each with its folder. With no package, the folder holds top-level modules."""

_ROOTS = (
    "setuptools.packages.find.where",
    "pdm.build.package-dir",
    "maturin.python-source",
    "uv.build-backend.module-root",
    "pytest.pythonpath",
    "pytest.ini_options.pythonpath",
)
"""The settings under `tool` that list folders of top-level modules."""
_PACKAGES = ("hatch.build", "hatch.build.targets.wheel", "scikit-build.wheel")
"""The tables under `tool` whose `packages` lists the folders of top-level packages."""
_INI_ROOTS = (
    ("options.packages.find", "where"),
    ("tool:pytest", "pythonpath"),
    ("pytest", "pythonpath"),
)
_PACKAGE_DIR = re.compile(r"""^[^#\n]*?\bpackage_dir["']?\s*[=:]\s*(\{[^{}]*\})""", re.MULTILINE)


def layouts(tree: Tree) -> Iterator[tuple[str, str, str]]:
    """Each project's folder, with a package's dotted name (or none) and the folder it is in."""
    names = tuple(_READERS)
    for path in sorted(path for path in tree.paths if path.endswith(names)):
        if read := _READERS.get(basename(path)):
            for package, folder in read(tree.read(path)):
                dotted = joined(package).strip("/").replace("/", ".")
                yield dirname(path), dotted, joined(dirname(path), folder.lstrip("/"))


def _pyproject(text: str) -> Folders:
    tool = table(parsed(tomllib.loads, text), "tool")
    yield from _pairs(table(tool, "setuptools", "package-dir"))
    for setting in _ROOTS:
        yield from (("", folder) for folder in strings(tool, *setting.split(".")))
    for entry in tables(tool, "poetry", "packages"):
        source, target = ("".join(strings(entry, key)) for key in ("from", "to"))
        for included in strings(entry, "include"):
            package = included.partition("*")[0].removesuffix(".py")
            yield (join(target, package), join(source, package)) if target else ("", source)
    for setting in _PACKAGES:
        build = table(tool, *setting.split("."))
        if named := table(build, "packages"):
            yield from _pairs(named)
        else:
            yield from (("", dirname(joined(folder))) for folder in strings(build, "packages"))
        if moved := table(build, "sources"):
            yield from ((package, folder) for folder, package in _pairs(moved))
        else:
            yield from (("", folder) for folder in strings(build, "sources"))
        yield from ((package, folder) for folder, package in _pairs(build.get("force-include")))


def _ini(text: str) -> Folders:
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error):
        settings.read_string(text)
        for entry in re.split(r"[,\n]", settings.get("options", "package_dir", fallback="")):
            package, equals, folder = entry.partition("=")
            if equals:
                yield package.strip(), folder.strip()
        for section, option in _INI_ROOTS:
            yield from (("", at) for at in settings.get(section, option, fallback="").split())


def _setup_script(text: str) -> Folders:
    """Only a literal `package_dir` is understood, since the script is not run."""
    for literal in _PACKAGE_DIR.findall(text):
        with suppress(SyntaxError, TypeError, MemoryError):
            yield from _pairs(parsed(ast.literal_eval, literal))


def _pairs(value: object) -> Folders:
    return ((str(key), item) for key, item in table(value).items() if isinstance(item, str))


_READERS: dict[str, Callable[[str], Folders]] = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _ini,
    "pytest.ini": _ini,
    "tox.ini": _ini,
    "setup.py": _setup_script,
}
