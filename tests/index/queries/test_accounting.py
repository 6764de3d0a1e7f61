import re
import shutil
import subprocess
import weakref

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from outrider.index.model import Gap, LineCounts
from outrider.index.queries import accounting, symbols
from outrider.index.resolve.resolver import Resolver
from tests.index.checks import ask, store_of
from tests.trees import parse_tree


def check(tree):
    """Each line that is not excluded ends in `~`, and then its doubt, its kind or its verdict."""
    expected = {
        (path, number): line.rpartition("~")[2].strip()
        for path, text in parse_tree(tree).items()
        for number, line in enumerate(text.split("\n"), 1)
        if " ~ " in line
    }
    found = ask(accounting.account, re.sub(r" +~ .*", "", tree))
    told = [(m.span, m.kind) for m in found.mentions]
    told += [(span, "declares") for span in found.declarations]
    told += [(r.span, r.doubt or "confirmed") for r in reversed(found.references)]
    assert {(span.path, span.line): verdict for span, verdict in told} == expected


def test_text_is_a_mention_of_its_kind():
    check("""
        #- cart.py
        def to$0tal(): ...          ~ declares
        total()  # the total        ~ confirmed
        job = "cart.total"          ~ string
        # total is "rounded"        ~ comment
        subtotal = total_sum = 1
        #- other.py
        def total(): ...
        total()
        #- page.html
        {{ total() }}               ~ template
        #- jobs.yml
        run: total                  ~ config
        #- README.md
        Call `total`.               ~ document
        #- loop.js
        total: for (;;) {}          ~ code
    """)


def test_code_that_is_not_parsed_is_possible():
    check("""
        #- money.ts
        export function ro$0und() {}        ~ declares
        #- Tag.dart
        import "money.dart" show round;     ~ unparsed
        // round it                         ~ comment
        #- bin/nightly
        #!/usr/bin/env perl
        round();                            ~ unparsed
    """)


def test_a_call_in_a_macro_is_confirmed_and_one_in_dead_code_possible():
    check("""
        #- log.c
        void wa$0rn(void) {}            ~ declares
        #- log.h
        void warn(void);                ~ declares
        #define CHECK(ok) ok || warn()  ~ confirmed
        #if 0
        int old = warn();               ~ syntax
        #endif
    """)


def test_a_longer_name_is_another_name():
    check("""
        #- cart.rb
        def va$0lid; end        ~ declares
        def valid?; end
        valid?(1)
        valid()                 ~ confirmed
    """)


def test_another_language_is_ruled_out_only_by_resolving():
    check("""
        #- bank/Vault.java
        package bank;
        public class Vault { public void pu$0sh(int code) {} }  ~ declares
        #- Teller.scala
        def begin(vault: Vault) = vault.push(1)                 ~ language
        #- Job.scala
        class Job extends Vault { def push(code: Int) = 1 }     ~ language
        class Other { def push(code: Int) = 1 }
        #- app.js
        [].push(1);
        bridge.push(1);                                         ~ language
    """)


def test_java_may_reach_a_scala_override_through_its_own_interface():
    check("""
        #- Bell.scala
        class Bell extends Alarm {
            override def ri$0ng() = {}              ~ declares
        }
        #- Alarm.java
        interface Alarm { void ring(); }            ~ language
        class Phone { void ring() {} }
        class Guard {
            void a(Alarm alarm) { alarm.ring(); }   ~ language
            void b(Phone phone) { phone.ring(); }
        }
    """)


def test_a_stub_stands_for_a_function_in_another_language():
    check("""
        #- src/lib.rs
        pub fn tw$0ice() {}     ~ declares
        #- fast.pyi
        def twice(): ...        ~ language
        #- app.py
        from fast import twice  ~ language
        twice()                 ~ language
    """)


def test_a_function_behind_an_unresolved_import_is_possible():
    check("""
        #- lib/tables.py
        def du$0mp(): ...                       ~ declares
        #- chart.py
        import json, tides.tables
        from tides.tables import dump as write  ~ import
        write()                                 ~ import
        tides.tables.dump()                     ~ import
        json.dump()
    """)
    check("""
        #- lib/greet.ts
        export function jo$0in() {}         ~ declares
        #- main.ts
        import { join } from "kit/greet";   ~ import
        import * as kit from "kit";
        import path from "path";
        join();                             ~ import
        kit.join();                         ~ import
        path.join();
    """)
    check("""
        #- coins/coins.go
        package coins
        func Sp$0lit() {}               ~ declares
        #- main.go
        package main
        import ("strings"; "till/coins")
        func a() { coins.Split() }      ~ import
        func b() { strings.Split() }
    """)


def test_a_method_is_possible_on_a_type_whose_import_is_unresolved():
    check("""
        #- core/Ledger.java
        package com.acme.unshaded.books;
        public class Ledger { public void po$0st() {} }     ~ declares
        class Daybook extends Ledger {}
        #- cli/Main.java
        import com.acme.books.Daybook;
        class Main extends Daybook {
            void a(Daybook book) { book.post(); }           ~ import
            void b() { post(); }                            ~ import
            void c(Main main) { main.post(); }              ~ import
        }
    """)
    check("""
        #- lib/books.py
        class Ledger:
            def po$0st(self): ...           ~ declares
        #- main.py
        from acme import Ledger
        from web import Client
        def a(book: Ledger): book.post()    ~ import
        Ledger().post()                     ~ import
        Client().post()
    """)


def test_a_constructor_is_possible_through_an_unresolved_import():
    check("""
        #- lib/cart.py
        class Cart:
            def __in$0it__(self): ...   ~ declares
        #- app.py
        from shop import Cart
        Cart()                          ~ import
    """)


def test_overrides_are_declarations_and_a_namesake_is_excluded():
    check("""
        #- shapes.py
        class Shape:
            def area(self): ...     ~ declares
        class Square(Shape):
            def ar$0ea(self): ...   ~ declares
        class Tile(Square):
            def area(self): ...     ~ declares
        class Farm:
            def area(self): ...
    """)


def test_a_member_of_an_outlined_interface_may_be_the_same():
    check("""
        #- Square.scala
        class Square extends Shape { def si$0de: Int = 1 }  ~ declares
        trait Shape { def side: Int }                       ~ outlined
        class Coin { def side: Int = 2 }
    """)


def test_a_function_is_used_through_a_variable_that_holds_it():
    check("""
        #- toast.ts
        export function useToast() {
          function sh$0ow() {}          ~ declares
          return { show };              ~ confirmed
        }
        #- form.ts
        import { useToast } from "./toast";
        const { show } = useToast();    ~ confirmed
        onError(show);                  ~ confirmed
        function f(show) { g(show); }
    """)
    check("""
        #- a.py
        def lo$0ad(): ...       ~ declares
        load = cached(load)     ~ confirmed
        #- b.py
        from a import load      ~ variable
        run(load)               ~ variable
    """)


def test_an_array_may_be_the_variable_arguments():
    check("""
        #- Note.java
        class Note {
            void to(Object one) {}
            void t$0o(Object... many) {}            ~ declares
            void a(String[] all) { to(all); }       ~ confirmed
            void b(String one) { to(one); }
            void c() { to(lost.get()); }            ~ overload
        }
    """)


def test_javascript_with_flow_types_is_read():
    check("""
        #- queue.js
        // @flow
        export function enq$0ueue<T>(item: ?T): Array<T> {}     ~ declares
        #- worker.js
        /* @flow */
        import { enqueue } from "./queue";                      ~ confirmed
        function submit(job: Job) { enqueue<Job>(job); }        ~ confirmed
    """)


def test_a_default_import_that_does_not_resolve_is_possible():
    check("""
        #- Page.jsx
        export default function Pa$0ge() {}     ~ declares
        #- App.jsx
        import Page from "pages/Page";          ~ import
        render(<Page />);                       ~ import
    """)


def test_a_fixture_is_passed_to_parameters_of_its_name():
    check("""
        #- tests/conftest.py
        @pytest.fixture
        def bas$0ket(): ...         ~ declares
        #- tests/test_basket.py
        def test_it(basket): ...    ~ confirmed
        #- elsewhere/test_basket.py
        def test_it(basket): ...    ~ injected
    """)


def test_a_local_variable_is_meant_nowhere_else():
    check("""
        #- a.py
        def f():
            to$0tal = 1     ~ declares
            return total    ~ confirmed
        # total
        #- b.rb
        total
    """)


def test_lines_under_another_name_are_counted_apart():
    tree = """
        #- cart.py
        def to$0tal(): ...
        #- app.py
        from cart import total as add
        add() + add()
    """
    assert ask(accounting.account, tree).lines == LineCounts(confirmed=2, renamed=1)


def test_files_that_cannot_be_looked_into_are_named():
    tree = {
        "cart.js": "export function total() {}",
        "min.js": "total();" * 2000,
        "video.ts": b"\0",
        "logo.png": b"\0",
        "dump.csv": "a" * 2_000_001,
    }
    with store_of(tree) as store:
        found = _account(store, "total")
    assert found.gaps == [
        Gap("min.js", "minified: its lines average over 500 bytes", was_read=True, is_code=True),
        Gap("video.ts", "a binary file", was_read=False, is_code=True),
        Gap("dump.csv", "larger than 2 MB", was_read=False, is_code=False),
    ]
    assert found.lines == LineCounts(confirmed=1, possible=1)


def test_a_name_that_nothing_declares_is_only_mentioned():
    with store_of({"a.py": "# PORT\nenv.PORT", "b.ini": "PORT=1"}) as store:
        found = [(m.span.path, m.span.line, m.kind) for m in accounting.mentions(store, "PORT")]
    assert found == [("b.ini", 1, "config"), ("a.py", 2, "code"), ("a.py", 1, "comment")]


DECLARATIONS = [
    ("own.py", "def NAME(): ..."),
    ("own.py", "class Own:\n    def NAME(self): ..."),
    ("own.ts", "export class NAME {}"),
    ("own.go", "package own\nfunc NAME() {}"),
    ("Own.java", "class Own { int NAME; }"),
    ("own.rs", "pub fn NAME() {}"),
    ("own.rb", "def NAME; end"),
]
PATHS = [
    "a.py",
    "b.ts",
    "c.go",
    "D.java",
    "e.rs",
    "f.rb",
    "g.kt",
    "h.c",
    "i.vue",
    "j.html",
    "k.yml",
    "l.md",
    "run",
    "vendor/m.js",
]
PIECES = [
    *("NAME", "NAME()", "x.NAME(1)", "NAME = 1", "def NAME(): ...", "class NAME {}", "alias()"),
    *("from own import NAME as alias", 'import { NAME } from "./own"', "NAME?", "$NAME", "NAME_"),
    *(" ", "\n", "\n", "\r\n", "\t", "#", "//", "/*", "*/", '"', "'", "`", "{", "}", "é", "—", "1"),
]


@pytest.mark.skipif(not shutil.which("grep"), reason="needs grep")
# On Python 3.15, Hypothesis miscounts the references to its own generator.
@pytest.mark.filterwarnings("ignore:It looks like `register_random`")
@settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    name=st.sampled_from(["total", "x", "Own_2", "größe"]),
    declaration=st.sampled_from(DECLARATIONS),
    others=st.dictionaries(st.sampled_from(PATHS), st.lists(st.sampled_from(PIECES), min_size=5)),
)
def test_the_verdicts_add_up_to_the_lines_of_grep(name, declaration, others):
    texts = dict([declaration]) | {path: "".join(pieces) for path, pieces in others.items()}
    with store_of({p: t.replace("NAME", name).encode() for p, t in texts.items()}) as store:
        found = _account(store, name, declaration[0])
        grepped = _grep(store.workspace.file(""), name)
        views = _ask(accounting.callers, store, name, declaration[0])
    lines = found.lines
    assert lines.confirmed + lines.possible + lines.mention + lines.excluded == len(grepped)
    sure = _lines(r.span for r in found.references if r.confirmed) | _lines(found.declarations)
    listed, mentioned = sure | _lines(r.span for r in found.references), found.mentions
    assert len(sure & grepped) == lines.confirmed
    assert len((listed - sure) & grepped) == lines.possible
    assert len(listed - grepped) == lines.renamed
    assert len(_lines(m.span for m in mentioned) & (grepped - listed)) == lines.mention
    assert views == found.callers


def _account(store, name, path=None):
    return _ask(accounting.account, store, name, path)


def _ask(query, store, name, path):
    symbol = next(s for s in symbols.lookup(store, name) if path in (None, s.path))
    return query(Resolver(store), symbols.entity_of(store, symbol))


def _lines(spans):
    return {(span.path, span.line) for span in spans}


def _grep(folder, name):
    command = [shutil.which("grep"), "-rnwF", name, "."]
    done = subprocess.run(command, cwd=folder, capture_output=True, env={"LC_ALL": "C.UTF-8"})
    places = (line.split(b":", 2) for line in done.stdout.splitlines())
    return {(path.decode().removeprefix("./"), int(line)) for path, line, _ in places}


def test_the_texts_that_a_search_has_read_are_freed_without_a_collection(monkeypatch):
    with store_of({"app.py": "def total(): ...\n# total\n"}) as store:
        entity = symbols.entity_of(store, *symbols.lookup(store, "total"))
        pages, make = weakref.WeakSet(), accounting._Page
        monkeypatch.setattr(accounting, "_Page", lambda *args: pages.add(p := make(*args)) or p)
        assert len(accounting.account(Resolver(store), entity).mentions) == 1
        assert not pages


def test_searches_that_share_a_pass_agree_with_lone_ones_and_open_each_file_once(monkeypatch):
    tree = {f"{name}.py": f"class {name}:\n    def save(self): ...\n" for name in "ABC"}
    tree |= {f"use{n}.py": "from A import A\nA().save()\nx.save()  # save\n" for n in range(9)}
    with store_of(tree | {"notes.md": "save"}) as store:
        entities = [symbols.entity_of(store, at) for at in symbols.lookup(store, "save")]
        alone = [accounting.account(Resolver(store), entity) for entity in entities]
        assert [at.lines.confirmed for at in alone] == [10, 1, 1]
        read, paths = store.workspace.read, []
        monkeypatch.setattr(store.workspace, "read", lambda path: paths.append(path) or read(path))
        assert accounting.account_each(Resolver(store), entities) == alone
        assert paths.count("use5.py") == paths.count("notes.md") == 1
        sure = accounting.confirmed_each(Resolver(store), entities)
        assert [at.references for at in sure] == [alone[0].references[:9], [], []]


@pytest.mark.parametrize(
    "tree",
    [
        """
        #- A.cs
        abstract class Base<T> {
          void Run(T it) { Step(it); }                          ~ confirmed
          protected abstract void Step(T it);                   ~ declares
        }
        class Job : Base<int> { protected override void St$0ep(int it) {} }  ~ declares
        """,
        """
        #- A.java
        abstract class Base {
          void run() { step(); }                                ~ confirmed
          abstract void step();                                 ~ declares
        }
        class Job extends Base { void st$0ep() {} }             ~ declares
        """,
        """
        #- a.kt
        abstract class Base {
          fun run() { step() }                                  ~ confirmed
          abstract fun step()                                   ~ declares
        }
        class Job : Base() { override fun st$0ep() {} }         ~ declares
        """,
        """
        #- a.cpp
        struct Base {
          void run() { step(); }                                ~ confirmed
          virtual void step() = 0;                              ~ declares
        };
        struct Job : Base { void st$0ep() override {} };        ~ declares
        """,
        """
        #- a.ts
        class Base { step() {} }                                ~ declares
        class Job extends Base { st$0ep() {} }                  ~ declares
        function run(Made: typeof Base) {
          new Made().step()                                     ~ confirmed
        }
        new Base().step()
        """,
    ],
)
def test_an_override_is_run_by_the_calls_of_its_base(tree):
    check(tree)


def test_a_record_that_is_found_through_others_may_be_of_any_model():
    check("""
        #- a.rb
        class Story < ActiveRecord::Base; end
        class Current < ActiveSupport::CurrentAttributes; end
        class Import < ActiveRecord::Base; def ap$0ply; end; end     ~ declares
        def one; it = Current.family.imports.find(1); it.apply; end  ~ receiver
        def two; it = Story.first.imports.first; it.apply; end       ~ receiver
        def three; it = Story.latest.imports.first; it.apply; end    ~ receiver
        def four; it = Import.pending.first; it.apply; end           ~ confirmed
        def five; it = Story.where(id: 1).first; it.apply; end
    """)


@pytest.mark.parametrize("base", ["ActionMailer::Base", "ActiveSupport::CurrentAttributes"])
def test_a_class_that_forwards_its_calls_to_an_instance(base):
    check(f"""
        #- a.rb
        class Top < {base}; end
        class Invitations < Top; def wel$0come; end; end   ~ declares
        class Story < ActiveRecord::Base; def welcome; end; end
        Invitations.welcome                                ~ confirmed
        Story.welcome
    """)


def test_a_field_of_an_interface_is_used_through_its_implementations():
    check("""
        #- a.ts
        interface Named { ti$0tle: string }                  ~ declares
        class Book implements Named { title = "" }           ~ declares
        class Page { size = 1 }
        new Book().title                                     ~ override
    """)


def test_a_vue_method_that_sets_data_declares_nothing():
    tree = """
        #- A.vue
        <template>
          <p v-if="isOpen" />                                ~ confirmed
        </template>
        <script>
        export default {
          data() { return { is$0Open: false } },             ~ declares
          methods: {
            open() { this.isOpen = true },                   ~ confirmed
            log() { return this.isOpen },                    ~ confirmed
          },
        }
        </script>
    """
    check(tree)


def test_what_every_vue_component_is_given_may_be_used_by_any_template():
    check("""
        #- plugin.js
        import Vue from "vue"
        Vue.prototype.$reg$0ions = []              ~ declares
        #- A.vue
        <template>
          <p :title="$regions" />                  ~ undeclared
        </template>
    """)


@pytest.mark.parametrize(
    "tree",
    [
        """
        #- Cart.java
        import static org.mockito.Mockito.verify;
        class Cart { void emp$0ty() {} }                                  ~ declares
        class Check { void run(Cart it) { verify(it).empty(); } }         ~ receiver
        """,
        """
        #- a.ts
        import { Mocked } from "vitest"
        class Cart { emp$0ty() {} }                                       ~ declares
        function one(it: Mocked<Cart>) { it.empty() }                     ~ receiver
        """,
        """
        #- A.cs
        static class Pages {
          public static IQueryable<T> First$0Page<T>(this IQueryable<T> all) => all;  ~ declares
        }
        class Shop {
          object Open(IQueryable<Shop> all) => all.Where(it => true).FirstPage();     ~ confirmed
        }
        """,
    ],
)
def test_what_passes_through_a_library_may_still_be_the_workspaces(tree):
    check(tree)


@pytest.mark.parametrize(
    ("member", "use"), [("int Si{}ze {{ get; }}", "var n = it.Size"), ("event Action Si{}ze;", "it.Size += Go")]
)  # fmt: skip
def test_a_property_or_an_event_is_used_through_its_interface(member, use):
    check(f"""
        #- A.cs
        interface IBus {{ {member.format("")} }}                    ~ declares
        class Bus : IBus {{ public {member.format("$0")} }}         ~ declares
        class Car {{ public {member.format("")} }}
        class One {{ void Go(IBus it) {{ {use}; }} }}               ~ confirmed
        class Other {{ void Go(Car it) {{ {use}; }} }}
    """)
