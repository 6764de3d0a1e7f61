import pytest

from outrider.index.queries import hierarchy
from tests.index.checks import ask, check, check_callers


@pytest.mark.parametrize(
    "body",
    [
        "Item::new().pa$0ck();",
        "Item::default().clone().pa$0ck();",
        "Alias::pa$0ck(&item);",
        "let item = Some(item); let item = item.unwrap(); item.pa$0ck();",
        "load()?.pa$0ck();",
        "Box::new(item).pa$0ck();",
        "Wrapper(item).pa$0ck();",
        "Wrapper(item).0.pa$0ck();",
        "for (_, one) in items.iter().enumerate() { one.pa$0ck(); }",
        "items[1..][0].pa$0ck();",
        "items.iter().map(|one| Some(one)).for_each(|one| one.unwrap().pa$0ck());",
        "let all: Vec<_> = items.iter().collect(); all[0].pa$0ck();",
        "items.iter().collect::<Vec<_>>()[0].pa$0ck();",
        "if let Ok(one) = load() { one.pa$0ck(); }",
        "let Some(Shape::Pair(_, one)) = unknown() else { return }; one.pa$0ck();",
        "match shape { Shape::Named { one } => one.pa$0ck(), _ => {} }",
        "apply(|one| one).pa$0ck();",
        "for one in Source { one.pa$0ck(); }",
        "let (_, one) = (1, item); one.pa$0ck();",
        "assert_eq!(1, vec![Item::new()][0].pa$0ck());",
        "assert!(matches!(shape, Shape::Pair(..) if item.pa$0ck()));",
        "custom! { key => Item::new().pa$0ck() }",
    ],
)
def test_types_a_receiver(body):
    check(f"""
        #- src/lib.rs
        #[derive(Clone, Default)]
        struct Item {{ pack: u8 }}
        impl Item {{ fn pack(&self) {{}} fn new() -> Self {{ todo!() }} }}
        //             ^^^^
        type Alias = Item;
        enum Shape {{ Pair(u8, Item), Named {{ one: Item }} }}
        struct Wrapper<T>(T);
        impl<U> std::ops::Deref for Wrapper<U> {{
            type Target = U;
            fn deref(&self) -> &Self::Target {{ &self.0 }}
        }}
        struct Source;
        impl Iterator for Source {{ type Item = Item; fn next(&mut self) -> Option<Self::Item> {{}} }}
        fn load() -> std::io::Result<Item> {{}}
        fn apply<F, R>(f: F) -> R where F: Fn(Item) -> R {{}}
        fn run(item: Item, items: &[Item], shape: Shape) {{ {body} }}
    """)


@pytest.mark.parametrize(
    "code",
    [
        "fn run(cart: u8) { cart::to$0tal(); } use shop::cart;",
        "use shop::{cart::{self as basket}}; fn run() { basket::to$0tal(); }",
        "use shop::sum; fn run() { s$0um(); }",
        "use shop::cart::*; mod tests { use super::*; fn run() { to$0tal(); } }",
        "use shop::*; use cart::*; fn run() { to$0tal(); }",
        "macro_rules! twice { () => { shop::cart::to$0tal() } }",
    ],
)
def test_follows_paths_into_another_crate(code):
    check(f"""
        #- the-shop/Cargo.toml
        package.name = "the-shop"
        #- the-shop/src/lib.rs
        when_enabled! {{ pub mod cart; }}
        pub use crate::cart::total as sum;
        #- the-shop/src/cart/mod.rs
        mod total;
        pub use self::total::total;
        #- the-shop/src/cart/total.rs
        pub fn total() {{}}
        //     ^^^^^
        #- app/Cargo.toml
        dependencies.shop = {{ package = "the-shop" }}
        #- app/src/main.rs
        {code}
    """)


@pytest.mark.parametrize("path", ["", "crate::"])
def test_a_macro_needs_no_import(path):
    check(f"""
        #- src/macros.rs
        macro_rules! log {{ () => {{}} }}
        //           ^^^
        #- src/lib.rs
        fn log() {{ {path}l$0og!(); }}
    """)


def test_a_path_attribute_starts_in_its_inline_module():
    check("""
        #- src/lib.rs
        mod outer { #[path = "other.rs"] pub mod inner; }
        fn run() { outer::inner::g$0o(); }
        #- src/outer/other.rs
        pub fn go() {}
        //     ^^
    """)


@pytest.mark.parametrize(
    ("use", "variant", "function"), [("Bi$0g(1)", "^^^", ""), ("ma$0ke()", "", "^^^^")]
)
def test_a_glob_of_an_enum_brings_its_variants_and_not_its_functions(use, variant, function):
    check(f"""
        #- src/lib.rs
        enum Size {{ Big(u8) }}
        //          {variant}
        impl Size {{ fn make() {{}} }}
        mod other {{ pub fn make() {{}} }}
        //                 {function}
        use other::*;
        use Size::*;
        fn run() {{ {use}; }}
    """)


def test_a_stand_in_for_tests_does_not_hide_the_real_thing():
    check("""
        #- src/lib.rs
        mod real { pub fn now() {} }
        //                ^^^
        mod fake { pub fn now() {} }
        #[cfg(not(test))] use real::*;
        #[cfg(test)] use fake::*;
        fn run() { n$0ow(); }
    """)


@pytest.mark.parametrize(("edition", "mark"), [("2015", "//     ^^"), ("2021", "")])
def test_only_the_first_edition_imports_from_the_root(edition, mark):
    check(f"""
        #- Cargo.toml
        package.edition = "{edition}"
        #- src/lib.rs
        mod task; mod app;
        #- src/app.rs
        use task::g$0o;
        #- src/task.rs
        pub fn go() {{}}
        {mark}
    """)


@pytest.mark.parametrize(
    ("target", "receiver"), [("str", "String"), ("u8", "u8"), ("Vec<T>", "Vec<u8>"), ("T", "Own")]
)
def test_a_trait_adds_methods_to_any_type(target, receiver):
    check(f"""
        #- src/lib.rs
        struct Own;
        trait Loud {{ fn shout(&self); }}
        impl Loud for char {{ fn shout(&self) {{}} }}
        impl<T> Loud for {target} {{
            fn shout(&self) {{}}
        //     ^^^^^
        }}
        fn run(value: {receiver}) {{ value.sh$0out(); }}
    """)


def test_an_unknown_tuple_field_is_not_its_holder():
    check("""
        #- src/lib.rs
        struct Wrapper(Missing);
        impl Wrapper { fn len(&self) { self.0.l$0en() } }
    """)


def test_an_argument_chooses_among_implementations():
    check("""
        #- src/lib.rs
        struct A; struct B; struct Error;
        impl From<A> for Error { fn from(a: A) -> Self {} }
        impl From<B> for Error { fn from(b: B) -> Self {} }
        //                          ^^^^
        fn run(b: B) { Error::fr$0om(b); }
    """)


def test_callers_go_through_traits():
    check_callers("""
        #- src/lib.rs
        trait Shape { fn area(&self); }
        trait Named {}
        struct Square; struct Disc;
        impl Shape for Square { fn ar$0ea(&self) {} }
        impl Shape for Disc { fn area(&self) {} }
        fn run<T: Named + Shape>(any: T, boxed: Box<dyn Shape>, square: Square, disc: Disc) {
            any.area(); // confirmed
            boxed.area(); // confirmed
            println!("{}", square.area()); // confirmed
            Shape::area(&square); // confirmed
            disc.area(); // excluded
            unknown().area(); // possible
        }
    """)


def test_implementations_leave_out_inherent_methods():
    tree = """
        #- src/lib.rs
        trait Shape { fn ar$0ea(&self); }
        struct Square;
        impl Square { fn area(&self) {} }
        impl Shape for Square { fn area(&self) {} }
        impl Shape for str { fn area(&self) {} }
        impl<T: Shape> Shape for Vec<T> { fn area(&self) {} }
    """
    assert sorted(e.decl.line for e in ask(hierarchy.implementations, tree)) == [4, 5, 6]


def test_a_member_inherits_the_name_of_a_dependency():
    check("""
        #- Cargo.toml
        workspace.dependencies.shop = { path = "core", package = "shop-core" }
        #- core/Cargo.toml
        package.name = "shop-core"
        #- core/src/lib.rs
        pub fn total() {}
        //     ^^^^^
        #- app/Cargo.toml
        dependencies.shop.workspace = true
        #- app/src/main.rs
        fn main() { shop::to$0tal(); }
    """)


def test_a_built_in_may_be_the_workspaces_own():
    check_callers("""
        #- library/core/src/primitive_docs.rs
        #- library/alloc/src/lib.rs
        pub struct Vec;
        impl Vec { pub fn $0len(&self) -> usize { 0 } }
        #- app/src/main.rs
        fn main() {
            let all: Vec<u8> = Vec::new();
            all.len(); // possible
        }
    """)


def test_a_name_in_a_format_string():
    check("""
        #- main.rs
        const PORT: u16 = 1;
        //    ^^^^
        fn main() { println!("{{PORT}} {n} on
            {PO$0RT:>4}", n = 1); }
    """)
