"""`pyproject.toml` agrees with the code, and with the extension."""

import json
import re
import sys
from importlib.metadata import packages_distributions

from packaging.utils import canonicalize_name

from outrider import __version__
from tests.install.project import PROJECT, ROOT, requirements

PLUGINS = {"mdformat-gfm"}  # found through an entry point


def imported_by(source):
    """A grammar is named in a string, and imported on use."""
    yield from re.findall(r'"(tree_sitter_\w+):', source)
    yield from re.findall(r"^ *from (\w+)[\w.]* import ", source, re.MULTILINE)
    yield from re.findall(r"^ *import (\w+)[\w.]*(?: as \w+)?(?:  #.*)?$", source, re.MULTILINE)


def test_what_is_imported_is_declared_and_what_is_declared_is_imported():
    sources = (file.read_text(encoding="utf-8") for file in (ROOT / "server").rglob("*.py"))
    modules = {module for source in sources for module in imported_by(source)}
    modules -= {"outrider", *sys.stdlib_module_names}
    owners = packages_distributions()
    providers = {module: set(map(canonicalize_name, owners[module])) for module in modules}
    declared = {canonicalize_name(wanted.name) for wanted in requirements("tracing")}
    assert {module for module in modules if not providers[module] & declared} == set()
    assert declared.difference(*providers.values()) == PLUGINS


def test_the_extension_has_the_servers_version():
    extension = json.loads((ROOT / "client-vscode" / "package.json").read_text())
    assert extension["version"] == __version__


def test_ci_installs_the_oldest_and_newest_python_listed():
    oldest, *_, newest = re.findall(r"Python :: (3\.\d+)", "\n".join(PROJECT["classifiers"]))
    assert PROJECT["requires-python"] == f">={oldest}"
    assert re.findall(r"python=(\S+)", (ROOT / ".ci" / "pythons").read_text()) == [oldest, newest]
