import pytest

from tests.answers.checks import explore

BASE = {"Step.cs": "interface IStep { }\n", "Wash.cs": "class Wash : IStep { }\n"}
CARD = {"card_view.rb": "class CardView\nend\n"}
LOCK = "package a\ntype Lock struct{}\nfunc NewLock() *Lock { return nil }\nfunc (l *Lock) Wrap() {}\nfunc (l *Lock) spare() {}\n"
GO = {"a.go": LOCK, "b.go": "package a\nfunc main() { web.Use(NewLock()) }\n"}
TOOLS = "static class Tools {\n public static int Twice(this int n) => n;\n}\n"
LIVE = [
    ("card_view.rb", CARD | {"b.rb": '"#{kind}View".constantize\n'}, "`*View`. See `b.rb:1`"),
    ("app/rules/a.py", {"app/rules/a.py": "x = 1\n", "b.py": "import_module(\n    f'app.rules.{name}'\n)\n"}, "folder `app/rules`. See `b.py:2`"),
    ("CardView", CARD | {"b.rb": '"#{kind}View".constantize\n'}, "`*View`. See `b.rb:1`"),
    ("on_save", {"a.py": "def on_save(): ...\n", "b.py": "getattr(a, 'on_' + kind)()\n"}, "`on_*`. See `b.py:1`"),
    ("Wash", BASE | {"P.cs": "class P { bool M(Type t) => typeof(IStep).IsAssignableFrom(t); }\n"}, "subtype of `IStep`. See `P.cs:1`"),
    ("src/jobs/mail.js", {"src/jobs/mail.js": "exports.a = 1;\n", "src/app.js": "loadAll('./jobs');\n"}, "folder `src/jobs`. See `src/app.js:1`"),
    ("createDiskDriver", {"a.php": "<?php class A { function createDiskDriver() {} }\n", "b.php": "<?php A::driver('disk');\n"}, "name `disk`. See `b.php:1`"),
    ("Mail", {"jobs/mail.ts": "class Mail {}\n", "jobs/index.ts": "requireDirectory<Job>(__dirname);\n"}, "folder `jobs`. See `jobs/index.ts:1`"),
    ("Mail", {"jobs/mail.ts": "class Mail {}\n", "jobs/index.ts": "import.meta.glob('./*.ts');\n"}, "folder `jobs`. See `jobs/index.ts:1`"),
    ("Mail", {"jobs/mail.py": "class Mail: ...\n", "jobs/__init__.py": "iter_modules(__path__)\n"}, "folder `jobs`. See `jobs/__init__.py:1`"),
    ("fullName", {"a.php": "<?php class A { function fullName(): Attribute {} }\n", "b.js": "show(user?.full_name);\n"}, "name `full_name`. See `b.js:1`"),
    ("clean_age", {"a.py": "class A:\n    age = IntegerField()\n    def clean_age(self): ...\n"}, "name `age`. See `a.py:2`"),
    ("Wrap", GO, "`Lock` may satisfy one. See `b.go:2`"),
    ("onDone", {"a.js": "upload({\n  hooks: {\n    onDone() {},\n  },\n});\n"}, "may call `onDone`. See `a.js:1`"),
    ("Tools", {"T.cs": TOOLS, "P.cs": "class P { int M(int n) => n.Twice(); }\n"}, "See `P.cs:1`"),
    ("getSize", {"A.java": "class A { public int getSize() { return 1; } }\n"}, "the property `size`"),
    ("allow", {"a.ts": "import { Guard } from 'web';\nclass A extends Guard('jwt') {\n  allow() {}\n}\n"}, "The base `Guard`"),
    ("db/migrate/1_add.rb", {"db/migrate/1_add.rb": "class Add\nend\n"}, "`Rails` finds"),
    ("LineItem", {"line_item.rb": "class LineItem\nend\n", "cart.rb": "class Cart\n  has_many :line_items\nend\n"}, "name `line_items`. See `cart.rb:2`"),
    ("on_save", {"a.rb": "def on_save; end\n", "b.rb": 'send("on_#{kind}")\n'}, "`on_*`. See `b.rb:1`"),
    ("from_db", {"a.py": "from orm import Model\nclass A(Model):\n    @classmethod\n    def from_db(cls): ...\n"}, "The base `Model`"),
]  # fmt: skip
DEAD = [
    ("Home", {"Home.java": "class Home {}\n", "a.html": '<a href="home">Back</a>\n'}),
    ("userCount", {"a.js": 'function userCount() {}\nconst key = "user" + id\nres.send(key)\n'}),
    ("Mail", {"jobs/mail.js": "class Mail {}\n", "app.js": "require('./jobs');\n"}),
    ("CardView", CARD | {"b.rb": 'puts "#{kind}View"\n'}),
    ("CardView", CARD | {"b.rb": '"#{kind}ListView".constantize\n'}),
    ("Wash", BASE | {"P.cs": "class P { IStep step; }\n"}),
    (
        "Mail",
        {
            "jobs/mail.js": "class Mail {}\n",
            "jobs/index.js": "loadAll(join(__dirname, 'texts'));\n",
        },
    ),
    ("Mail", {"jobs/mail.js": "class Mail {}\n", "web/index.js": "loadAll(__dirname);\n"}),
    ("spare", GO),
    ("spare", {"a.js": "export const api = {\n  spare() {},\n};\n"}),
    ("spare", {"A.java": "@Service\nclass A { public void spare() {} }\n"}),
    ("spare", {"A.java": "class A extends Page {\n private void spare() {} }\n"}),
    ("Tools", {"T.cs": TOOLS}),
]


@pytest.mark.parametrize(("name", "tree", "expected"), LIVE)
async def test_code_that_runs_unnamed_gets_the_line_that_shows_it(index_of, name, tree, expected):
    assert expected in await explore(index_of(tree), name, "uses")


@pytest.mark.parametrize(("name", "tree"), DEAD)
async def test_dead_code_gets_no_sign(index_of, name, tree):
    assert "in a way that was not recognised" in await explore(index_of(tree), name, "uses")
