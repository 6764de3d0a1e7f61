from textwrap import dedent

from inline_snapshot import snapshot

from outrider.index.languages import language_of
from outrider.index.queries import definitions, symbols
from outrider.index.storage.worker import extract
from tests.index.checks import ask, check_callers, store_of


def describe(path, source):
    """The outline and the names called. Broken source must give facts too."""
    source = dedent(source).lstrip()
    for end in range(0, len(source), 7):
        assert extract(language_of(path).name, source[:end].encode()).scopes
    with store_of({path: source}) as store:
        file = store.file(path)
    lines = [f"{s.kind} {s.qualified} {s.first_line}-{s.last_line}" for s in symbols.outline(file)]
    refs = file.facts.refs
    called = [name for name in file.facts.names if any(r.call >= 0 for r in refs(name))]
    return "\n".join([*lines, "calls " + " ".join(sorted(called))])


def test_swift():
    source = """
        struct Cart: Base {
          let size = 0
          init() {}
          func total(n: Int) -> Int {
            let local = items?.sum(n)
            return round(Item(size))
          }
        }
        protocol Priced {
          var cost: Int { get }
          func price() -> Int
        }
        enum Color { case red, blue }
        extension Cart {
          func clear() {}
        }
        typealias Id = Int
    """
    assert describe("a.swift", source) == snapshot("""\
class Cart 1-8
field Cart.size 2-2
method Cart.init 3-3
method Cart.total 4-7
interface Priced 9-12
field Priced.cost 10-10
method Priced.price 11-11
enum Color 13-13
field Color.red 13-13
field Color.blue 13-13
method Cart.clear 15-15
type Id 17-17
calls Item round sum\
""")


def test_scala():
    source = """
        case class Cart(id: Int) extends Base {
          val size = 0
          def total(n: Int): Int = {
            val local = items.sum[Int](n)
            round(new Item(size)) max items.count
          }
        }
        trait Priced { def price: Int }
        object Cart { type Id = Int }
        enum Color { case Red, Blue }
    """
    assert describe("a.scala", source) == snapshot("""\
class Cart 1-7
field Cart.id 1-1
field Cart.size 2-2
method Cart.total 3-6
interface Priced 8-8
method Priced.price 8-8
class Cart 9-9
type Cart.Id 9-9
enum Color 10-10
field Color.Red 10-10
field Color.Blue 10-10
calls Item count max round sum\
""")


def test_lua():
    source = """
        local Cart = { size = 0, make = function() end }
        function shop.Cart:total(n)
          local sum = self.items:sum(n)
          return round(util.tax(sum))
        end
        Cart.clear = function() end
        local function round(n) end
        MAX = 3
    """
    assert describe("a.lua", source) == snapshot("""\
variable Cart 1-1
function make 1-1
method shop.Cart.total 2-5
method Cart.clear 6-6
function round 7-7
variable MAX 8-8
calls round sum tax\
""")


def test_bash():
    source = """
        MAX=3
        readonly TAX=1
        add-item() {
          local n=$(total "$MAX")
        }
        function total { add-item; }
    """
    assert describe("a.sh", source) == snapshot("""\
variable MAX 1-1
variable TAX 2-2
function add-item 3-5
function total 6-6
calls add-item total\
""")


def test_callers_are_possible_in_any_language():
    check_callers("""
        #- a.swift
        func to$0tal() -> Int { return 1 }
        func f() -> Int { return total() } // possible
        #- b.swift
        func g() -> Int { return cart.total() } // possible
        #- c.lua
        total() -- possible
    """)


def test_callees_are_guessed_by_name():
    [call] = ask(definitions.callees, "#- a.swift\nfunc tax() {}\nfunc to$0tal() { tax() }")
    assert ([target.name for target in call.targets], call.confirmed) == (["tax"], False)


def test_swift_associated_types():
    assert describe("a.swift", "protocol Store {\n  associatedtype Item\n}") == snapshot("""\
interface Store 1-3
type Store.Item 2-2
calls \
""")
