"""SQL in strings and in `.sql` files, sqlc's named queries, and query builders with no rules."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index import facts
from outrider.index.search.roles import is_test
from outrider.index.wiring.catalogue import languages_of
from outrider.index.wiring.declarations import written
from outrider.index.wiring.model import End, Found, Place, Role
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.rows import Finder, Framework
from outrider.index.wiring.tables.names import read
from outrider.index.wiring.tables.statements import CLUE, has_syntax, mentions, temporary_names
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts
from outrider.index.wiring.tracing import functions
from outrider.workspace.text import Text

_PHRASES = (
    "select from", "insert into", "delete from", "update set", "create table", "alter table",
    "join on", "truncate",
)  # fmt: skip
_DRIVERS = (
    "database/sql jackc/pgx sqlx sqlite3 psycopg psycopg2 asyncpg pymysql sqlalchemy django.db "
    "java.sql jdbc javax.persistence jakarta.persistence mysql mysql2 postgres postgresql "
    "pg.Pool knex kysely supabase prisma typeorm PDO "
    "mysqli Illuminate Doctrine Dapper Npgsql SqlClient rusqlite diesel ActiveRecord"
)
_BUILDER = re.compile(
    r"""(?i)(?<!\w)(?:(?P<writes>insert(?:_?into)?|upsert|update(?:table)?|delete(?:_?from)?)"""
    r"""|from|selectfrom)\(\s*["'](?P<table>\w+)(?: [\w ]+)?["']"""
    r"""(?P<then>\)\s*\.(?:insert|upsert|update|delete)\()?"""
)
_VERB = r"\b(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER)\s"
_QUERY_NAME = re.compile(r"(?m)^-- name: (\w+) :\w+")


def _in_sql_files(reading: Reading) -> Iterator[Found]:
    paths = (path for path in reading.store.paths if path.lower().endswith(".sql"))
    for text in read(reading, paths):
        content, line, offset = text.content, 1, 0
        temporary = temporary_names(content)
        names = [(found.start(), found[1]) for found in _QUERY_NAME.finditer(content)]
        latest: dict[tuple[str, str], int] = {}
        for one in mentions(content):
            line, offset = line + content.count("\n", offset, one.offset), one.offset
            before = latest.get(key := (one.keyword.lower(), one.table))
            latest[key] = line
            if before and not names and (key[0] == "insert" or line - before < 2):
                continue  # rows of data, for which their first stands
            if one.role == "declares" or one.table.lower() not in temporary:
                yield Found("table", one.table, End(one.role, text.path, line))
                for query in [name for start, name in names if start < offset][-1:]:
                    for call in _calls_of(reading, query):
                        via = (Place(text.path, line),)
                        end = End(one.role, call.file.path, call.line, call.symbol, via=via)
                        yield Found("table", one.table, end)


def _calls_of(reading: Reading, query: str) -> Iterator[Term]:
    """The calls of the method that sqlc generates for a named query."""
    store = reading.store
    paths = [p for p in store.words.holding(query) if p.endswith(".go") and not is_test(p)]
    for call in (one for file in store.files(paths) for one in reading.module(file).calls(query)):
        reached = functions(call)
        if not reached or any(re.search(r"\.sql\.go$|querier\.go$", f.file.path) for f in reached):
            yield call


def _in_source(reading: Reading) -> Iterator[Found]:
    holding = reading.store.words.holding_each({*_PHRASES, *map(str.upper, _PHRASES), "FROM"})
    for text in read(reading, {path for paths in holding.values() for path in paths}):
        lines = _lines_of(CLUE, text.content)
        if languages_of(text.path) & {"c", "cpp"} and 'R"' not in text.content:
            lines = {line for line in lines if _may_hold_a_c_string(text, line)}
        if lines and (file := reading.store.file(text.path)):
            spans = ((number, file.facts.decls[number]) for number in file.facts.bodies)
            file.facts.extract(
                [n for n, at in spans if any(at.first_line <= i <= at.last_line for i in lines)]
            )
            strings = {one.key: one for one in written(reading.module(file))}.values()
            yield from (end for string in strings for end in _in_string(string, text))


def _may_hold_a_c_string(text: Text, line: int) -> bool:
    return '"' in text.line(line) or text.line(line - 1).endswith("\\")


def _in_string(string: Term, text: Text) -> Iterator[Found]:
    if not isinstance(string.expr, facts.Text):
        return
    sql = "".join(part if isinstance(part, str) else HOLE for part in string.expr.parts)
    if not CLUE.search(sql) and not re.search(rf"(?i)update\s+{HOLE}", sql):
        return
    if re.search(rf"(?i)(?:from|into|update|join|table|exists)\s+\W?{HOLE}", sql):
        sql = texts(string)[0]
    reading, line = string.reading, string.line
    temporary: set[str] = reading.once(
        ("temporary", text.path), lambda: temporary_names(text.content), set()
    )
    is_sql = has_syntax(sql)
    # "Failed to create: no FROM address" is a sentence, as its mix of cases shows.
    is_statement = re.search(_VERB, sql, re.IGNORECASE if is_sql else re.NOFLAG)
    for one in mentions(sql):
        is_whole = one.offset == 0 and sql.rstrip("; \n").endswith(one.table)
        is_bare = is_whole and one.role != "reads" and one.keyword.islower()
        if not (is_sql or one.keyword.isupper() or is_bare):
            continue
        if one.role != "declares" and one.table.lower() in temporary:
            continue
        line = _line_of(one.keyword, one.table, text, line, string.line + sql.count("\n") + 20)
        is_sure = is_sql or one.keyword.isupper()
        symbol = reading.layout(string.file).enclosing.at(line)
        end = End(one.role, text.path, line, symbol, is_sure)
        yield Found("table", one.table, end, only_joins=not (is_sure and is_statement))


def _line_of(keyword: str, table: str, text: Text, first: int, last: int) -> int:
    """Where a clause starts. Escapes and joined strings keep that from being counted."""
    window = "\n".join(text.lines[first - 1 : last])
    found = re.search(rf"\b{keyword}\b\W+(?:\w+\W+){{0,5}}?{table}\b", window)
    return first + window.count("\n", 0, found.start()) if found else first


def _in_builders(reading: Reading) -> Iterator[Found]:
    """A call such as `insert("orders", …)` may use the table that has that name."""
    words = "insert insertInto insert_into upsert updateTable deleteFrom selectFrom Insert From"
    holding = reading.store.words.holding_each({*words.split(), "supabase"})
    for text in read(reading, {path for paths in holding.values() for path in paths}):
        for found in _BUILDER.finditer(text.content):
            line = text.content.count("\n", 0, found.start()) + 1
            file, name = reading.store.file(text.path), found[0].partition("(")[0]
            calls = reading.module(file).calls(name) if file else []
            role: Role = "writes" if found["writes"] or found["then"] else "reads"
            for call in (call for call in calls if call.line == line):
                end = End(role, text.path, line, call.symbol, confirmed=False)
                yield Found("table", found["table"], end, only_joins=True)


def _lines_of(pattern: re.Pattern[str], content: str) -> set[int]:
    lines, line, offset = set(), 1, 0
    for found in pattern.finditer(content):
        line, offset = line + content.count("\n", offset, found.start()), found.start()
        lines.add(line)
    return lines


SQL = Framework(
    "SQL",
    "",
    (),
    (Finder("table", _in_sql_files), Finder("table", _in_source), Finder("table", _in_builders)),
    signs=(*_DRIVERS.split(), "SELECT FROM WHERE", "INSERT INTO", "CREATE TABLE"),
    sign_files=r"(?i)\.sql$",
)
