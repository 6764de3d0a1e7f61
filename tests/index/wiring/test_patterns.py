import pytest

from outrider.index.wiring import patterns, syntaxes
from outrider.index.wiring.syntaxes import ANGLES, BRACES, COLON, GLOB, PARENTHESES, STAR, syntax

BRACED, COLONS = syntax(BRACES, GLOB), syntax(COLON, STAR, PARENTHESES)


@pytest.mark.parametrize(
    ("read", "written", "shown", "matching", "others"),
    [
        (BRACED, "items/{id}", "/items/{id}", "/items/7 /items/:id /items/7/", "/items /items/7/x"),
        (BRACED, r"/{id:\d{2}}", "/{id}", "/12 /{other}", "/123 /ab"),
        (BRACED, "/a/{id:int?}", "/a(/{id})", "/a /a/1", "/a/b"),
        (BRACED, "/a/{**all}", "/a/{*all}", "/a/b/c", "/b"),
        (BRACED, "/a/**", "/a(/{*})", "/a /a/b/c", "/ab"),
        (BRACED, "/a:batch", "/a:batch", "/a:batch", "/ab"),
        (BRACED, "/{id:(?=x).}", "/{id}", "/x", "/x/y"),
        (COLONS, "/top(/:span(/page/:page))", "/top(/{span}(/page/{page}))", "/top /top/1w/page/2", "/top/1w/2"),
        (COLONS, r"/~:user/:id(\d+)", "/~{user}/{id}", "/~ann/1 /~:name/:id", "/~ann/x"),
        (COLONS, "/a)(", "/a()", "/a", "/b"),
        (syntax(ANGLES), "/<int:pk>/<path:p>", "/{pk}/{*p}", "/1/a/b", "/a/b"),
        (syntaxes.regex, r"^a/(?P<pk>\d+)(?:/b)?\.json$", "/a/{pk}(/b).json", "/a/1.json /a/1/b.json", "/a/x.json"),
        (syntaxes.regex, r"^(up|down)/[\w-]+/?$", "/{}/{}(/)", "/up/a-b http://host/down/a/?q=1", "/left/a"),
        (BRACED, "\0/items", "…/items", "/items /api/items", "/api"),
        (BRACED, "\0", "…", "", "/ /items"),
    ],
)  # fmt: skip
def test_reads_and_matches(read, written, shown, matching, others):
    pattern = patterns.joined([read(written)])
    urls = [*matching.split(), *others.split()]
    fitting = [url for url in urls if patterns.fit(pattern, patterns.path_of(url)) is not None]
    assert (patterns.spelled(pattern), fitting) == (shown, matching.split())


@pytest.mark.parametrize("bracket", "[{<")
def test_brackets_that_never_close_are_text(bracket):
    url = "/" + bracket * 20_000
    assert patterns.path_of(url) == url
