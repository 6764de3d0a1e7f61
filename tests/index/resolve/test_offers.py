from outrider.index.queries import definitions
from outrider.index.resolve.resolver import Resolver
from tests.index.checks import check, store_of

PACKAGE = """
    #- go.mod
    module shop
    #- main.go
    package main
    import "shop/cart"
    func main() { cart.New().Total() }
    #- cart/cart.go
    package cart
    type Cart struct{}
    func New() Cart { return empty }
    #- cart/empty.go
    package cart
    var empty Cart
    #- cart/total.go
    package cart
    type Basket = Cart
    func (b Basket) Total() {}
    #- cart/tables.go
    package cart
    var prices = []Cart{empty}
    #- cart/item.go
    package cart
    type Item struct{ in Cart }
    func (i Item) Total() {}
"""


def total(store):
    return [
        at.path for at in definitions.definitions(Resolver(store), store.file("main.go"), 3, 25)
    ]


def test_a_file_with_nothing_to_offer_is_not_opened_again():
    with store_of(PACKAGE) as store:
        assert total(store) == ["cart/total.go"]
        opened, files = [], store.files
        store.files = lambda paths: opened.extend(paths) or files(paths)
        file, store.file = store.file, lambda path: opened.append(path) or file(path)
        assert total(store) == ["cart/total.go"]
        assert "cart/cart.go" in opened
        assert {"cart/tables.go", "cart/item.go"}.isdisjoint(opened)


def test_a_member_is_found_after_it_moves_to_such_a_file():
    with store_of(PACKAGE) as store:
        assert total(store) == ["cart/total.go"]
        file = store.workspace.file
        store.workspace.set_buffer(file("cart/total.go"), "package cart")
        store.workspace.set_buffer(file("cart/tables.go"), "package cart\nfunc (c Cart) Total() {}")
        store.sync()
        assert total(store) == ["cart/tables.go"]


def test_a_file_that_extends_only_a_namesake_is_not_opened_again():
    own = "pub struct Cart;\nimpl Cart { pub fn total() {} }\nfn run() { Cart::total() }\n"
    with store_of({"src/lib.rs": own + "mod other;\n", "src/other.rs": own}) as store:

        def found(path):
            places = definitions.definitions(Resolver(store), store.file(path), 3, 18)
            return [at.path for at in places]

        assert found("src/other.rs") == ["src/other.rs"]
        opened, files = [], store.files
        store.files = lambda paths: opened.extend(paths) or files(paths)
        assert found("src/lib.rs") == ["src/lib.rs"]
        assert "src/other.rs" not in opened


def test_of_many_files_that_are_exported_whole_only_those_with_the_name_are_opened_again():
    files = {f"m{n}.ts": f"export function f{n}() {{}}" for n in range(30)}
    files["index.ts"] = "".join(f"export * from './m{n}'\n" for n in range(30))
    files["m3.ts"], files["deep.ts"] = "export * from './deep'", "export function f3() {}"
    files["app.ts"] = "import { f1, f3 } from './index'\nf1()\nf3()"
    with store_of(files) as store:

        def found(line):
            places = definitions.definitions(Resolver(store), store.file("app.ts"), line, 0)
            return [at.path for at in places]

        assert found(3) == ["deep.ts"]
        opened, file = [], store.file
        store.file = lambda path: opened.append(path) or file(path)
        assert found(2) == ["m1.ts"]
        assert "m20.ts" not in opened


def test_an_impl_of_an_alias_counts_though_the_alias_is_in_a_file_with_no_impl():
    check("""
        #- src/lib.rs
        mod names;
        mod sums;
        pub struct Cart;
        impl Cart {}
        fn run(cart: Cart) { cart.to$0tal() }
        #- src/names.rs
        pub type Basket = crate::Cart;
        #- src/sums.rs
        use crate::names::Basket; // a Cart
        impl Basket { pub fn total(&self) {} }
        //                   ^^^^^
    """)
