import pytest

from outrider.index.queries.hooks import hooks
from tests.index.checks import ask

CASES = [
    ("a.py", "@app.get('/a@b')\n@cache\ndef sh$0ow(): ...", ["decorated app.get"]),
    ("a.py", "class A:\n    @staticmethod\n    def sh$0ow(): ...", []),
    ("a.py", "class A(object):\n    def __e$0q__(self): ...", ["special __eq__"]),
    ("a.py", "from web import View\nclass A(View): ...\nclass B(A):\n    def g$0et(self): ...", ["inherits View"]),
    ("a.py", "class A: ...\nclass B(A):\n    def g$0et(self): ...", []),
    ("a.ts", "@Controller()\nclass A {\n  @Get()\n  sh$0ow() {}\n}", ["decorated Get", "in decorated type Controller"]),
    ("A.java", "class A { @Bean public @Nullable B ma$0ke() {} }", ["decorated Bean"]),
    ("A.java", "class A implements Runnable {\n @Override public void r$0un() {} }", ["overrides Runnable"]),
    ("A.java", "interface I { void run(); }\nclass A extends X implements I {\n @Override public void r$0un() {} }", []),
    ("a.rs", "#[get(\"/\")]\n#[inline]\nfn sh$0ow() {}", ["decorated get"]),
    ("a.rs", "struct A;\nimpl std::fmt::Display for A {\n fn f$0mt(&self) {} }", ["inherits Display"]),
    ("a.cs", "class A : Page {\n [HttpGet]\n public override void Sh$0ow() {} }", ["decorated HttpGet", "overrides Page"]),
    ("a.rb", "class App < Rails::Base; end\nclass A < App\n def sh$0ow; end\nend", ["inherits Base"]),
    ("a.rb", "class A\n def to$0_s; end\nend", ["special to_s"]),
    ("a.go", "package main\nfunc ma$0in() {}", ["special main"]),
    ("a.cs", "class A { public A$0() {} }\nclass P { void M() { s.AddScoped<IA, A>(); } }", ["injected AddScoped"]),
    ("a.cs", "class A { public A$0() {} }\nclass P { void M() { s.AddScoped<B>(); /* A */ } }", []),
    ("app/page.tsx", "export function generate$0Metadata() {}", ["convention Next.js"]),
    ("lib/page.tsx", "export function generate$0Metadata() {}", []),
]  # fmt: skip


@pytest.mark.parametrize(("path", "source", "expected"), CASES)
def test_signs_that_a_framework_calls_it(path, source, expected):
    assert [f"{hook.kind} {hook.name}" for hook in ask(hooks, {path: source})] == expected
