"""Tables of MyBatis: the statements of its mappers, and the entities of MyBatis-Plus."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from outrider.index.wiring import picks
from outrider.index.wiring.config_files import content_of
from outrider.index.wiring.declarations import classes, holder_of
from outrider.index.wiring.mentions import modules_with, numbered
from outrider.index.wiring.model import End, Found, Place
from outrider.index.wiring.rows import JVM, Calls, Finder, Framework
from outrider.index.wiring.sites import Search
from outrider.index.wiring.tables.names import read, snake, text
from outrider.index.wiring.tables.orms import with_orm
from outrider.index.wiring.tables.rows import Access, Model, Orm
from outrider.index.wiring.tables.statements import Mention, mentions
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of

_NAMESPACE = re.compile(r"""<mapper\s+namespace\s*=\s*["']([\w.]+)""")
_STATEMENT = r"""<(select|insert|update|delete)\s(?=[^>]*\bid\s*=\s*["'](\w+))"""
_INCLUDE = re.compile(r"""<include\s+refid\s*=\s*["'](\w+)[^>]*>""")
_FRAGMENT = re.compile(r"""(?s)<sql\s+id\s*=\s*["'](\w+)[^>]*>(.*?)</sql>""")
_MARKUP = re.compile(r"""(?s)<!--.*?-->|<!\[CDATA\[|\]\]>|</?[a-zA-Z]+(?:"[^"]*"|[^<>"])*>""")
_SET = re.compile(r"""(?i)<set>|<trim\s[^>]*prefix=["']set\b[^>]*>""")

_Statement = tuple[str, str, Place, list[Mention]]
"""The mapper's name, the method's name, where the SQL is, and its tables."""


def _in_xml(reading: Reading) -> Iterator[_Statement]:
    paths = (path for path in reading.store.holding("mapper") if path.endswith(".xml"))
    for file in read(reading, paths):
        if mapper := _NAMESPACE.search(content := file.content):
            fragments = dict(_FRAGMENT.findall(content))
            for line, tag in numbered(content, _STATEMENT):
                body = content[tag.start() : content.find(f"</{tag[1]}>", tag.end())]
                tables = _tables(body, fragments)
                yield mapper[1].rpartition(".")[2], tag[2], Place(file.path, line), tables


def _in_annotations(reading: Reading) -> Iterator[_Statement]:
    search = Search(reading, MYBATIS, in_tests=False)
    for site in search.sites(Calls("Select Insert Update Delete")):
        if (method := site.decorated) and (mapper := holder_of(method)):
            sql = " ".join(texts_of(picks.listed(picks.argument(0, "value"))(site)))
            yield mapper.name, method.name, site.place, _tables(sql, {})


def _tables(body: str, fragments: dict[str, str]) -> list[Mention]:
    whole = _INCLUDE.sub(lambda found: fragments.get(found[1], ""), body)
    return list(mentions(_MARKUP.sub(" ", _SET.sub(" set ", whole))))


def _ends(reading: Reading) -> Iterator[Found]:
    """The calls of each statement's method. Generators write many statements that none calls."""
    mappers = defaultdict[str, list[_Statement]](list)
    for statement in (*_in_xml(reading), *_in_annotations(reading)):
        mappers[statement[0]].append(statement)
    for mapper, statements in mappers.items():
        users = modules_with(reading, JVM, mapper)
        for _, method, place, tables in statements:
            for call in (call for user in users for call in _calls(user, mapper, method)):
                for one in tables:
                    end = End(one.role, call.file.path, call.line, call.symbol, via=(place,))
                    yield Found("table", one.table, end)


def _calls(module: Term, mapper: str, method: str) -> Iterator[Term]:
    if f".{method}(" in content_of(module.reading, module.file.path):
        for call in module.calls(method):
            if call.receiver and any(one.name == mapper for one in classes(call.receiver)):
                yield call


def _table(annotation: Term) -> str:
    entity = annotation.decorated
    return text(picks.argument(0, "value")(annotation)) or snake(entity.name if entity else "")


MYBATIS: Framework = Framework(
    "MyBatis", JVM, ("org.apache.ibatis", "org.mybatis"), (Finder("table", _ends),)
)
PLUS = with_orm(
    Framework("MyBatis-Plus", JVM, ("com.baomidou",), ()),
    Orm(
        (
            Model(Calls("TableName"), _table, holder=picks.decorated_class),
            Access("writes", "insert* save* update* delete* remove*"),
            Access("reads", "select* getById getOne list listBy* page count lambdaQuery"),
        ),
        stores="BaseMapper IService ServiceImpl",
        fetches="select* getById getOne list*",
        scalars="count* selectCount",
    ),
)
