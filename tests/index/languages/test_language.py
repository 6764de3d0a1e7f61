import subprocess
import sys

import pytest
from msgspec.structs import replace

from outrider.index.languages import LANGUAGES, language_of
from outrider.index.storage import loader
from outrider.index.storage.worker import extract
from tests.index.checks import check


def test_knowing_a_language_loads_no_grammar():
    code = "import sys, outrider.index.index; sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
    assert [language_of(path) for path in ("a.md", "py", "a.py/b")] == [None] * 3


def test_implicit_this_finds_inherited_members(monkeypatch):
    language = replace(language_of("a.ts"), lookup="outrider.index.resolve.lookups:ImplicitThis")
    monkeypatch.setattr(loader, "language_of", lambda path: language)
    check("""
        #- a.ts
        function add() {}
        class A { add() {} }
        //        ^^^
        class B extends A { run() { a$0dd(); } }
    """)


@pytest.mark.parametrize(
    "language", [one for one in LANGUAGES if one.prelude], ids=lambda language: language.name
)
def test_source_cut_anywhere_gives_facts(language):
    source = language.prelude.read_bytes()[:1500]
    assert all(extract(language.name, source[:end]).scopes for end in range(0, len(source), 23))
