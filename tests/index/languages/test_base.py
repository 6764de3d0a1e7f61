"""What every language records in the same way: literals, decorators, and bodies that wait."""

import pytest
from tree_sitter import Parser

from outrider.index import facts
from outrider.index.languages.base import find_all
from outrider.index.languages.tools import tools
from outrider.index.storage.worker import extract
from tests.index.checks import store_of


def shown(found, expr):
    """An expression as text, with the holes of a string in braces."""
    match expr:
        case facts.Text(_, parts):
            return "".join(p if isinstance(p, str) else f"{{{shown(found, p)}}}" for p in parts)
        case facts.Items(_, values, keys):
            keyed = zip(keys or [""] * len(values), values, strict=True)
            return f"[{' '.join(f'{key}:' * bool(key) + shown(found, v) for key, v in keyed)}]"
        case facts.Result(number):
            call = found.call(number)
            keys = [""] * (len(call.arguments) - len(call.keywords)) + list(call.keywords)
            return shown(found, call.callee) + shown(found, facts.Items(None, call.arguments, keys))
    return getattr(expr, "name", "?")


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", 'v = f(A + "/b" "c", f"/{n}\\t", k={"a": [1], **m})', "f[{A}/bc /{n}\t k:[a:[1] *:m]]"),
        ("typescript", "const v = f(A + '/b', `/${n}`, {a: [1], n, ...m})", "f[{A}/b /{n} [a:[1] n:n *:m]]"),
        ("java", 'class A { String v = f(A + "/b\\"", new int[] {1, 2}); }', 'f[{A}/b" [1 2]]'),
        ("go", 'package a\nvar v T = f(A + "/b", T{K: `\\d`}, map[string]int{"a": 1})', "f[{A}/b [K:\\d] [a:1]]"),
        ("rust", 'const v: T = f(&format!("/{}/b", n), T { k: "a", n }, vec![1]);', "f[/{n}/b [k:a n:n] [1]]"),
    ],
)  # fmt: skip
def test_literals_keep_their_text_and_items(language, source, expected):
    found = extract(language, source.encode())
    assert [shown(found, decl.value) for decl in found.decls if decl.name == "v"] == [expected]


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", '@get("/a", k=1)\ndef f(p: Annotated[T, Body()]): ...', "get[/a k:1] Body[]"),
        ("typescript", "@At('/') export class A { @Get('/a') f(@Body p) {} }", "At[/] Get[/a] Body[]"),
        ("java", 'class A { @Get(k = {"/a"}) void f(@Body T p) {} }', "Get[k:[/a]] Body[]"),
        ("rust", '#[get("/a", k = "b")] fn f() {} struct S { #[a::b(c(D))] x: u8 }', "get[/a k:b] b[c[D]]"),
    ],
)  # fmt: skip
def test_decorators_are_calls(language, source, expected):
    found = extract(language, source.encode())
    calls = [facts.Result(call) for decl in found.decls for call in decl.decorators]
    assert " ".join(shown(found, call) for call in calls) == expected


def test_a_jsx_element_is_a_call():
    found = extract("tsx", b'<form action="/a"><Button onClick={go}> Save </Button></form>')
    assert shown(found, facts.Result(0)) == "form[? Button[? Save onClick:go] action:/a]"


@pytest.mark.parametrize(
    ("path", "source", "waiting"),
    [
        ("A.java", "class A {\n  T f(int a,\n      int b) {\n    BODY;\n  }\n}", 1),
        ("A.java", "class A {\n  T f() {\n    BODY;\n    new T() { void g() {} };\n  }\n}", 0),
        ("A.java", "class A {\n  T f() {\n    BODY;\n      }\n  T g() { BODY;\n  }\n}", 0),
        ("A.java", "enum A {\n  B(1) {\n    int x = BODY;\n  };\n  T f() {\n    BODY;\n  }\n}", 1),
        ("a.go", "package a\nvar s = `\nfunc f() {\n\tBODY\n}\n`\nfunc g() {\n\tx := BODY\n}\n", 1),
        ("a.go", "package a\nfunc f() {\n\tBODY\n\t/*\n}\n*/\n}\n", 0),
        ("a.py", "def f():\n  import b\n  if b:\n    import c\n  else: BODY\n  x = BODY\n", 1),
        ("a.ts", "class A {\n  f(): T {\n    let x; x = BODY;\n  }\n}\ntype F = () => {\n  a_long_name: T, another_one: T\n}", 1),
        ("a.js", "function f() {\n  BODY;\n} // note\nfunction g() {}", 1),
        ("a.js", "let x;\nfunction f() {\n  x = BODY;\n}", 0),
        ("a.js", "it(() => {\n  const g = () => {\n    BODY;\n  };\n  return { h() {} };\n});", 1),
        ("a.rs", "#[cfg(test)]\nmod m {\n  impl A {\n    fn f() {\n      let x = BODY;\n    }\n  }\n}", 1),
    ],
)  # fmt: skip
def test_a_body_that_waits_gives_the_same_facts(path, source, waiting):
    def described(found):
        refs = [(name, ref.line, ref.column, ref.use) for name, ref in found.refs_on(1, 99)]
        return refs, sorted((d.name, d.kind, d.line, d.last_line, d.flags) for d in found.decls)

    source = source.replace("BODY", "pay(the_first, the_second)")
    with store_of({path: source}) as store:
        file, text = store.file(path), source.encode()
        grammar, extractor = tools(file.language.name)
        assert len(file.facts.bodies) == waiting
        assert described(file.facts) == described(
            extractor(text, Parser(grammar).parse(text)).build()
        )


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("0/arguments/*", ["a", "b=1"]),
        ("0/-1/-1/after:=", ["1"]),
        ("0/missing|0/function,0/1/:-1", ["f", "a"]),
        ("0/1/.identifier", ["a"]),
        ("", []),
    ],
)
def test_paths(path, expected):
    statement = Parser(tools("python")[0]).parse(b"f(a, # c\n b=1)").root_node.children[0]
    assert [node.text.decode() for node in find_all(statement, path)] == expected
