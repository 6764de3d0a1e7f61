import pytest

from outrider.index.queries import accounting, hierarchy
from tests.index.checks import ask, check, check_callers

ITEM = """
    #- shop/Item.java
    package shop;
    public class Item { public Item pack() { return this; } }
    //                              ^^^^
"""


@pytest.mark.parametrize(
    "body",
    [
        "new Item().pa$0ck();",
        "var one = items.get(0); one.pa$0ck();",
        "for (var one : items) one.pa$0ck();",
        "items.forEach(one -> one.pa$0ck());",
        "items.stream().map(one -> one.pack()).findFirst().get().pa$0ck();",
        "items.stream().map(Item::pack).forEach(one -> one.pa$0ck());",
        "items.forEach(Item::pa$0ck);",
        "for (var entry : named.entrySet()) entry.getValue().pa$0ck();",
        "for (Map.Entry<String, Item> entry : named.entrySet()) entry.getValue().pa$0ck();",
        "if (thing instanceof Item found) found.pa$0ck();",
        "switch (thing) { case Item found -> found.pa$0ck(); }",
        "if (thing instanceof Box(Item found)) found.pa$0ck();",
        "((shop.Item) thing).pa$0ck();",
        "new Box(null).item().pa$0ck();",
        "Item[][] rows = null; rows[0][0].pa$0ck();",
        "same(new Item()).pa$0ck();",
        "try (var one = new Item()) { one.pa$0ck(); }",
        "items.get(0).pa$0ck(); String items;",
        "Visitor visitor = one -> one.pa$0ck();",
    ],
)
def test_types_a_receiver(body):
    check(f"""{ITEM}
    #- app/App.java
    package app;
    import java.util.*;
    import shop.*;
    record Box(Item item) {{}}
    interface Visitor {{ void visit(Item item); }}
    class App {{
      List<Item> items; Map<String, Item> named; Object thing;
      <T> T same(T value) {{ return value; }}
      void items() {{ {body} }}
    }}
    """)


@pytest.mark.parametrize(
    ("argument", "parameter"),
    [
        ("1", "int"),
        ("'c'", "int"),
        ("1 + 2L", "long"),
        ('1 + "s"', "String"),
        ("new Sub()", "Base"),
        ("new File()", "File"),
        ("new byte[1]", "byte[]"),
        ("true", "Object"),
        ("1, 2", "int..."),
    ],
)
def test_chooses_an_overload(argument, parameter):
    types = ["int", "long", "String", "Base", "File", "byte[]", "char[]", "Object", "int..."]
    mark = "\n//   ^^^"
    methods = "\n".join(f"void put({t} x) {{}}{mark if t == parameter else ''}" for t in types)
    check(
        f"#- Base.java\nimport java.io.File;\nclass Base {{\n{methods}\n}}\n"
        f"class Sub extends Base {{ void put() {{ pu$0t({argument}); }} }}\n"
    )


def test_own_package_outranks_a_star_and_spans_source_roots():
    check("""
        #- src/main/java/a/List.java
        package a;
        class List {}
        //    ^^^^
        #- src/test/java/a/Check.java
        package a;
        import java.util.*;
        class Check { Li$0st list; }
    """)


def test_a_standard_star_does_not_bring_other_standard_packages():
    check("""
        #- a/Future.java
        package a;
        public class Future {}
        //           ^^^^^^
        #- b/App.java
        import java.io.*;
        import a.*;
        class App { Fut$0ure plan; }
    """)


@pytest.mark.parametrize("imported", ["total", "*"])
def test_follows_a_static_import(imported):
    check(f"""
        #- a/Sums.java
        package a;
        public class Sums {{ public static class Of {{ static int total, x; static void total() {{}} }} }}
        //                                                                            ^^^^^
        #- b/App.java
        import static a.Sums.Of.{imported};
        class App {{ void run() {{ to$0tal(); }} }}
    """)


def test_a_case_names_a_constant_of_its_enum():
    check("""
        #- A.java
        enum Size { BIG }
        //          ^^^
        class A { int BIG; void run(Size size) { switch (size) { case B$0IG: break; } } }
    """)


def test_an_overload_of_an_outside_base_has_no_link():
    check("""
        #- A.java
        class A extends Thread { void start(int n) { sta$0rt(); } }
    """)


def test_callers_follow_overrides_and_not_overloads():
    check_callers("""
        #- A.java
        interface Sink<T> { void put(T item); void put(int n); }
        abstract class Base implements Sink<String> {
          void run() { put("a"); } // confirmed
        }
        class Text extends Base { public void p$0ut(String item) {} public void put(int n) {} }
        class Other { void put(String item) {} }
        class A { void run(Sink<String> sink, Text text, Other other) {
          sink.put("a"); // confirmed
          sink.put(1); // excluded
          text.put(1); // excluded
          other.put("a"); // excluded
          unknown().put("a"); // possible
        } }
    """)


def test_callers_of_a_constructor():
    check_callers("""
        #- A.java
        class A {
          $0A(int n) {}
          A() { this(1); } // confirmed
          Object one = new A(1); // confirmed
          Object two = new A(); // excluded
        }
        class B extends A { B() { super(2); } } // confirmed
    """)


def test_new_refers_to_the_class():
    found = ask(accounting.references, "#- A.java\nclass $0A { A() {}\nObject a = new A(); }")
    assert [(r.span.line, r.confirmed) for r in found] == [(2, True)]


def test_implementations_have_the_same_parameters():
    tree = """
        #- A.java
        interface Sink<T> { void p$0ut(T item); }
        class Text implements Sink<String> {
          public void put(int n) {}
          public void put(String item) {}
          Object other = new Sink<Text>() { public void put(Text item) {} };
        }
    """
    assert sorted(e.decl.line for e in ask(hierarchy.implementations, tree)) == [4, 5]


def test_a_pattern_hides_a_field_only_where_it_matched():
    check_callers("""
        #- A.java
        class Field { void g$0o() {} }
        class Match { void go() {} }
        class A {
          Field v;
          void f(Object o) {
            if (o instanceof Match v) v.go(); // excluded
            else v.go(); // confirmed
            v.go(); // confirmed
            switch (o) {
              case Match v -> v.go(); // excluded
              default -> v.go(); // confirmed
            }
            int n = o instanceof Match v ? 1 : 2;
            if (!(o instanceof Match v) || n > 1) {
              v.go(); // confirmed
              return;
            }
            v.go(); // excluded
          }
        }
    """)


def test_a_pattern_leaves_no_loop_or_expression_that_may_have_failed():
    check_callers("""
        #- A.java
        class Field { boolean g$0o() {} }
        class Match { boolean go() {} }
        class A {
          Field v;
          void f(Object o) {
            while (o instanceof Match v) v.go(); // excluded
            v.go(); // confirmed
            do v.go(); while (o instanceof Match v); // confirmed
            for (; o instanceof Match v; v.go()) {} // excluded
            for (Match v = null; v.go(); ) {} // excluded
            boolean both = o instanceof Match v && v.go(); // excluded
            boolean either = o instanceof Match v || v.go(); // confirmed
            both = o instanceof Match v ? v.go() // excluded
              : v.go(); // confirmed
            switch (o) { case Box b when b.item instanceof Match v -> v.go(); } // excluded
            while (!(o instanceof Match v)) { if (both) break; }
            v.go(); // confirmed
            while (!(o instanceof Match v)) v.go(); // confirmed
            v.go(); // excluded
          }
        }
    """)


@pytest.mark.parametrize(("folder", "verdict"), [("java/lang", "possible"), ("own", "excluded")])
def test_a_built_in_may_be_the_workspaces_own(folder, verdict):
    check_callers(f"""
        #- {folder}/String.java
        package {folder.replace("/", ".")};
        public final class String {{ public int $0length() {{ return 0; }} }}
        #- app/Use.java
        package app;
        class Use {{
            int length() {{ return 1; }}
            void run(String text) {{
                text.length(); // {verdict}
                "x".length(); // {verdict}
                length(); // excluded
            }}
        }}
    """)


def test_lombok_accessors_and_builders_are_uses_of_their_field():
    found = ask(
        accounting.references,
        """
        #- User.java
        import lombok.*;
        @Data @Builder @With @Accessors(chain = true) class User { Pet pe$0t; boolean old; }
        class Pet { Pet getPet() {} }
        #- Main.java
        class Main { void run(User user, Pet other) {
          user.getPet();
          user.setOld(true).setPet(other);
          User.builder().old(true).pet(other);
          User.builder().build().withPet(other);
          other.getPet();
        } }
        """,
    )
    assert [r.span.line for r in found if r.confirmed and r.span.path == "Main.java"] == [
        2,
        3,
        4,
        5,
    ]


def test_lombok_members_have_types():
    check_callers("""
        #- Main.java
        import lombok.*;
        class Pet { void in$0fo(String text) {} }
        @Getter @SuperBuilder class Base { Pet pet; }
        @SuperBuilder class Child extends Base { int age; }
        @RequiredArgsConstructor(staticName = "of") class Pair { @Getter final Pet first; int n; }
        @Slf4j class Main { void run(Pet pet) {
          Child.builder().pet(pet).age(1).build().getPet().info(""); // confirmed
          val pair = Pair.of(pet);
          pair.getFirst().info(""); // confirmed
          log.info(""); // excluded
        } }
    """)
