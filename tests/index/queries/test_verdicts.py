from outrider.index.queries import accounting, symbols
from outrider.index.resolve.resolver import Resolver
from tests.index.checks import check_callers, store_of


def test_accounts_for_every_call_of_the_name():
    check_callers("""
        #- a.py
        import os
        class Cart:
            def a$0dd(self, item): ...
        class Other:
            def add(self, item): ...
        def f(x, **options):
            Cart().add(1)  # confirmed
            x.add(1)  # possible
            os.load().add(1)  # possible
            x.add(1, 2)  # excluded
            x.add(name=1)  # excluded
            Other().add(1)  # excluded
            set().add(1)  # excluded
            options.add(1)  # excluded
            os.path.add(1)  # excluded
            add(1)  # excluded
    """)


def test_an_override_is_reached_only_where_the_receiver_could_be_its_class():
    check_callers("""
        #- a.py
        class Base:
            def run(self): ...
            def start(self):
                self.run()  # confirmed
        class Fast(Base):
            def r$0un(self):
                super().run()  # excluded
        class Slow(Base):
            def stop(self):
                self.run()  # excluded
        Base().run()  # excluded
    """)


def test_a_mixin_overrides_through_a_shared_subclass():
    check_callers("""
        #- a.py
        class Mixin:
            def sa$0ve(self): ...
        class Base:
            def save(self): ...
            def close(self):
                self.save()  # confirmed
        #- b.py
        from a import Base, Mixin as Saving
        class Both(Saving, Base): ...
    """)


def test_a_class_attribute_may_be_replaced():
    check_callers("""
        #- a.py
        class Cart:
            def a$0dd(self): ...
        class Other:
            def add(self): ...
        class Shop:
            kind = Other
            def buy(self):
                self.kind().add()  # possible
    """)


def test_an_attribute_hook_may_forward_anything():
    check_callers("""
        #- a.py
        class Cart:
            def a$0dd(self): ...
        class Proxy(dict):
            def __getattr__(self, name): ...
        Proxy().add()  # possible
    """)


def test_a_loop_carries_a_later_assignment_back():
    check_callers("""
        #- a.py
        class Cart:
            def a$0dd(self): ...
        x = set()
        while True:
            x.add()  # confirmed
            x = Cart()
    """)


def test_an_argument_passed_in_the_same_file():
    check_callers("""
        #- a.py
        class Cart:
            def a$0dd(self): ...
        class Shop:
            def __init__(self, cart):
                self.cart = cart
            def buy(self):
                self.cart.add()  # confirmed
        Shop(Cart())
    """)


def test_renamed_functions_and_decorators():
    check_callers("""
        #- a.py
        def tr$0ace(f): ...
        log = trace
        #- b.py
        from a import log as note
        @note  # confirmed
        def f(): ...
    """)


def test_a_constructor_is_called_by_its_classes():
    check_callers("""
        #- a.py
        class Base:
            def __in$0it__(self): ...
        class Plain(Base): ...
        class Own(Base):
            def __init__(self):
                super().__init__()  # confirmed
        Plain()  # confirmed
        Own()
    """)


def test_reading_a_property_calls_it():
    check_callers("""
        #- a.py
        class Cart:
            @property
            def si$0ze(self): ...
        Cart().size  # confirmed
    """)


def test_a_structural_interface_reaches_what_satisfies_it():
    check_callers("""
        #- a.ts
        interface Sink { write(): void; flush?(): void }
        interface Stream { write(): void; close(): void }
        class Log { wr$0ite() {} }
        function f(sink: Sink, stream: Stream, x) {
          sink.write(); // confirmed
          stream.write(); // excluded
          x.write(1, 2); // possible
          process.write(); // excluded
        }
    """)


def test_a_default_export_under_each_importers_name():
    check_callers("""
        #- cart/index.js
        export default function to$0tal() {}
        #- cart/inner/a.js
        import sum from "..";
        sum(); // confirmed
        #- b.js
        import add from "./cart";
        add.call(null); // confirmed
    """)


def test_a_function_exported_from_a_closure():
    check_callers("""
        #- a.js
        (function () {
          function to$0tal() {}
          module.exports = { total };
        })();
        #- b.js
        require("./a").total(); // confirmed
    """)


def test_new_and_super_call_a_constructor():
    check_callers("""
        #- a.ts
        export class A { const$0ructor() {} }
        #- b.ts
        import { A } from "./a";
        class B extends A {
          constructor() {
            super(); // confirmed
          }
        }
        new A(); // confirmed
        new B();
    """)


def test_a_librarys_variable_may_stand_in_for_our_object():
    check_callers("""
        #- a.py
        from os import environ
        from web import current_user, Session
        class User:
            def g$0et(self): ...
        current_user.get()  # possible
        Session().get()  # excluded
        environ.get()  # excluded
    """)


def test_a_mixin_reaches_a_much_used_base_without_reading_all_its_subclasses():
    files = {f"m{n}.py": f"from base import Model\nclass M{n}(Model): ...\n" for n in range(5)}
    files["base.py"] = "class Model:\n  def save(self): ...\n"
    files["mixins.py"] = (
        "def audited():\n"
        "  class Audited:\n"
        "    def log(self): self.save()\n"
        "  return Audited\n"
        "class Form:\n"
        "  def save(self): self.save()\n"
    )
    files["order.py"] = "import m0, mixins\nclass Order(mixins.audited(), m0.M0): ...\n"
    with store_of(files) as store:
        [save] = symbols.lookup(store, "Model.save")
        found = accounting.callers(Resolver(store), symbols.entity_of(store, save))
        assert ([r.within.name for r in found.confirmed], found.excluded) == (["log"], 1)
        assert store.state.parsed == 4


def test_a_call_of_an_override_is_possible_for_its_base():
    check_callers("""
        #- a.py
        class Job:
            def r$0un(self): ...
        class Upload(Job):
            def run(self): ...
        class Race:
            def run(self): ...
        Upload().run()  # possible
        Race().run()  # excluded
    """)
    check_callers("""
        #- A.java
        interface Job { void r$0un(int times); }
        class Upload implements Job {
            public void run(int times) {}
            void run(String name) {}
            void go() {
                run(1); // possible
                run("a"); // excluded
            }
        }
    """)


def test_a_private_name_belongs_to_the_class_that_writes_it():
    check_callers("""
        #- a.py
        class Job:
            def __check(self): ...
            def run(self, other):
                self.__check()  # excluded
                other.__check()  # excluded
        class Upload(Job):
            def __ch$0eck(self): ...
            def retry(self):
                self.__check()  # confirmed
    """)


def test_a_library_s_wrapper_may_point_to_what_it_holds():
    check_callers("""
        #- Cargo.toml
        [package]
        name = "app"
        [dependencies]
        web = "1"
        #- src/lib.rs
        use web::{Data, Pooled};
        struct Context;
        impl Context { fn po$0ol(&self) {} }
        fn handle(context: Data<Context>, other: Pooled<Context>, text: Data<String>) {
            context.pool(); // confirmed
            other.pool(); // possible
            text.pool(); // excluded
        }
    """)
