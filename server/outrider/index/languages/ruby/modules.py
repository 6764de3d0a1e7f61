"""How Ruby's files find each other: by `require`, and by constants, which need none."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from posixpath import basename, dirname

from outrider.index.facts import METHODS, TYPES
from outrider.index.languages.folders import joined, nearest
from outrider.index.languages.language import Module, Namespaced

_LOAD_PATH = ("", "lib", "spec", "test")
"""The names of the folders that tools put on the load path."""
_STANDARD = frozenset(
    """ARGV Array Base64 BasicObject Benchmark BigDecimal CGI CSV Class Comparable Data Date
    DateTime Digest Dir ENV ERB Encoding Enumerable Enumerator Errno Exception Fiber File FileUtils
    Float Forwardable GC Hash IO IPAddr Integer JSON Kernel Marshal Math Module Monitor Mutex Net
    Numeric Object ObjectSpace Open3 OpenSSL OpenStruct Pathname Proc Process Queue Random Range
    Rational Regexp STDERR STDIN STDOUT SecureRandom Set Shellwords Signal Singleton Socket String
    StringIO StringScanner Struct Symbol Tempfile Thread Time Timeout URI YAML Zlib ArgumentError
    IOError KeyError LoadError NameError NoMethodError NotImplementedError RuntimeError
    StandardError TypeError""".split()  # noqa: SIM905
)


class LoadPath(Namespaced):
    """A name after `./` is a relative path, one after `/` is on the load path, others constants."""

    def find(self, importer: str, name: str) -> Module | None:
        if not name.startswith(("./", "/")):
            return super().find(importer, name)
        file = name.removesuffix(".rb") + ".rb"
        if name.startswith(("./", "/.")):
            found = {joined(dirname(importer), file.lstrip("/"))} & self.tree.paths
        else:
            found = {
                path
                for path in self._by_name.get(basename(file), ())
                if f"/{path}".endswith(file)
                if basename(f"/{path}".removesuffix(file)) in _LOAD_PATH
            }
        return next((Module(path, (path,)) for path in nearest(found, importer)), None)

    def declaration(self, name: str, space: int) -> str:
        word = re.escape(name)
        if space == TYPES:
            opened = rf"(?s:.*class|.*module)\s+[\w:]*?\b{word}\b"
            assigned = rf"(?s:.*){word}(?:,[\w ,*]*|\s*|\s*\|\|)=[^=~>]"
            return rf"\A(?:{opened}|{assigned})"  # a literal after `.*` is quick to find
        return rf"\bdef\s+(?:\w+\.)?{word}(?!\w)" if space == METHODS else ""

    def is_root(self, path: str, name: str) -> bool:
        """A constant that no file declares is a library's."""
        return True

    def is_standard(self, name: str) -> bool:
        return name in _STANDARD

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.tree.paths:
            if path.endswith(".rb"):
                found[basename(path)].append(path)
        return found
