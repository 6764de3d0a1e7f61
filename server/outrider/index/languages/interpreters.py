"""Which language a script's first line, or a notebook's kernel, names."""

from __future__ import annotations

import re

_PROGRAMS = {
    "python": "python pythonw pypy ipython micropython uv pipx pyspark",
    "javascript": "javascript node nodejs zx qjs gjs",
    "typescript": "typescript deno bun tsx ts-node ts-node-esm ts-node-script vite-node esno",
    "go": "go gorun yaegi",
    "java": "java jbang",
    "rust": "rust rust-script cargo",
    "c": "c tcc",
    "cpp": "c++ cling",
    "csharp": "c# csharp dotnet dotnet-script",
    "ruby": "ruby jruby truffleruby",
    "php": "php php-cgi",
    "kotlin": "kotlin kotlinc kscript",
    "swift": "swift swift-sh",
    "scala": "scala scala-cli amm",
    "lua": "lua luajit texlua resty",
    "bash": "bash sh dash ash ksh zsh",
}
_LANGUAGES = {program: name for name, programs in _PROGRAMS.items() for program in programs.split()}
_RUBY_FILES = frozenset((
    "Gemfile", "Rakefile", "Guardfile", "Capfile", "Vagrantfile", "Podfile", "Fastfile", "Brewfile",
    "Dangerfile", "Thorfile", "Berksfile", "Appraisals",
))  # fmt: skip
_SCRIPT_SUFFIXES = ("cgi", "fcgi", "command")
_NEVER_SCRIPTS = frozenset(("Makefile", "Kconfig", "Kbuild", "Dockerfile", "BUILD", "LICENSE"))
"""Some trees have thousands of these, which need not be opened."""


def may_be_script(path: str) -> bool:
    """Whether only a file's first line could tell its language."""
    name = path.rpartition("/")[2]
    _, dot, suffix = name.rpartition(".")
    return suffix in _SCRIPT_SUFFIXES if dot else name not in _NEVER_SCRIPTS


def language_of_name(path: str) -> str:
    """The name of the language of a file that a tool knows by its whole name, or nothing."""
    return "ruby" if path.rpartition("/")[2] in _RUBY_FILES else ""


def language_run_by(program: str) -> str:
    """The name of the language of a program such as `/usr/bin/python3.12`, or nothing."""
    return _LANGUAGES.get(program.rpartition("/")[2].lower().rstrip("0123456789. "), "")


def language_of_script(text: str) -> str:
    """The name of the language that a shebang gives, past launchers such as `env -S` or `npx`."""
    shebang = re.match(r"(?:#!|///?usr/bin/env )(.{0,300})", text)
    return next(filter(None, map(language_run_by, shebang[1].split() if shebang else ())), "")
