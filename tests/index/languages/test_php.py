from textwrap import dedent

import pytest

from outrider.index.queries import accounting, definitions, symbols
from outrider.index.resolve.resolver import Resolver
from outrider.index.storage.worker import extract
from tests.index.checks import ask, check, check_callers, store_of

SHOP = r"""
    #- Cart.php
    <?php namespace Shop\Core;
    class Cart { function to$0tal() {} static function make(): static {} }
    class Bill { function total() {} }
    function cart(): Cart {}
    #- app.php
    <?php namespace App;
    use Shop\Core\{Cart, Bill as Invoice,};
    use Shop\Core as C;
    use function Shop\Core\cart;
"""


def used_on(tree):
    """The lines that use the name at the cursor, with a `?` for each that is only possible."""
    found = [r for r in ask(accounting.references, tree) if r.use != "declared"]
    return " ".join(sorted(f"{r.span.line}{'' if r.confirmed else '?'}" for r in found))


def test_the_outline_and_every_prefix_of_a_file():
    source = dedent(r"""
        <p><?php
        namespace Shop\Core; use A\{B, function c};
        const TAX = 1; define('RATE', 2);
        /** @method static int hidden() @template T of B */
        #[Entity(name: 'a')] class Cart extends Base {
          use T { T::a insteadof U; b as c; } const MAX = 3;
          private int $size = 0; function size() {}
          function __construct(private int $id) { $local = $text{0}; }
        }
        enum Color { case Red; }
        if (TAX) { function tax() { foreach ($a as $k => [$b]) $b?->c(...); } }
        $top = match (1) { 1 => new class {}, default => fn() => require "$a/b.php" }; ?>
    """).lstrip()
    for end in range(0, len(source), 3):
        assert extract("php", source[:end].encode()).scopes
    with store_of({"a.php": source}) as store:
        found = [f"{s.kind} {s.qualified}" for s in symbols.outline(store.file("a.php"))]
    assert sorted(found) == [
        "class Cart", "enum Color", "field Cart.MAX", "field Cart.id", "field Cart.size",
        "field Color.Red", "function tax", "method Cart.__construct", "method Cart.size",
        "variable RATE", "variable TAX",
    ]  # fmt: skip


def test_namespaces_and_imports():
    check_callers(
        SHOP
        + r"""
    (new Cart)->total(); // confirmed
    (new Invoice)->total(); // excluded
    (new C\Cart)->total(); // confirmed
    \Shop\Core\Cart::make()->total(); // confirmed
    cart()->total(); // confirmed
    (new \DateTime)->total(); // excluded
    $unknown->total(); // possible
    """
    )


def test_declared_promoted_and_assigned_types():
    check_callers(
        SHOP
        + """
    class Till {
        private $kept;
        function __construct(private ?Cart $cart, Invoice $bill) { $this->kept = $bill; }
        function run(Invoice $one, $any, Cart ...$all) {
            $this->cart?->total(); // confirmed
            $one->total(); // excluded
            $one = $all[0];
            $one->total(); // confirmed
            array_map(function () use ($one) { $one->total(); }, []); // confirmed
            if (!$any instanceof Invoice) { throw new Error; }
            $any->total(); // excluded
        }
    }
    """
    )


def test_docblock_types():
    check_callers(
        SHOP
        + """
    /** @template T */
    class Box { /** @return T|null */ function get() {} }
    /**
     * @extends Box<Cart>
     * @property-read Invoice $bill
     */
    class Till extends Box {
        /** @var array<string, Cart> */
        private array $carts;
        /**
         * @template T
         * @param class-string<T> $kind
         * @return T
         */
        function make(string $kind) {}
        /** @param Invoice[] $bills Those due */
        function run(array $bills) {
            foreach ($this->carts as $key => $cart) $cart->total(); // confirmed
            end($bills)->total(); // excluded
            $this->get()->total(); // confirmed
            $this->bill->total(); // excluded
            $this->make(Invoice::class)->total(); // excluded
            /** @var Invoice $found */
            $found = find();
            $found->total(); // excluded
            /** @var Invoice $given */
            $given->total(); // excluded
        }
    }
    """
    )


def test_a_property_has_the_type_that_its_constructor_stores():
    check("""
        #- a.php
        <?php class Cart { function total() {} }
        //                          ^^^^^
        class Till {
            private $cart;
            function __construct(Cart $cart) {
                $this->cart = $cart; // long enough to be left for later
            }
            function run() { $this->cart->to$0tal(); }
        }
    """)


def test_traits_static_and_parent():
    check_callers("""
        #- a.php
        <?php
        class Base { function save() {} }
        trait Logs { function save() {} }
        trait Saves { function sa$0ve() {} }
        class Cart extends Base {
            use Logs, Saves { Saves::save insteadof Logs; }
            function run() {
                $this->save(); // confirmed
                static::save(); // confirmed
                parent::save(); // excluded
            }
        }
    """)


def test_new_self_runs_the_constructor():
    check_callers("""
        #- a.php
        <?php
        class Cart {
            function __cons$0truct() {}
            static function make() { return new static(); } // confirmed
        }
        class Big extends Cart {
            function __construct() { parent::__construct(); } // confirmed
        }
        new Cart; // confirmed
    """)


def test_an_enum_makes_its_cases():
    check("""
        #- a.php
        <?php enum Role: int { case A = 1; function label() {} }
        //                                          ^^^^^
        Role::from(1)->la$0bel();
    """)


def test_callables_use_a_method():
    uses = "[Cart::class, 'total'];\n    [new Invoice, 'total'];\n    cart()->total(...);"
    assert used_on(f"{SHOP}    {uses}") == "5 7"


@pytest.mark.parametrize(
    ("declared", "use"),
    [
        ("function Ma$0ke() {}", "make();"),
        ("class Ma$0ke {}", "new make;"),
        ("class A { static function Ma$0ke() {} }", "a::MAKE();"),
    ],
)
def test_functions_and_classes_are_named_in_any_case(declared, use):
    tree = f"#- a.php\n<?php {declared}\n#- b.php\n<?php {use}\n$make; $Make; $a->Make; Make;"
    assert used_on(tree) == "1"


def test_a_function_sees_only_the_variables_that_it_asks_for():
    assert (
        used_on("""
        #- a.php
        <?php $d$0b = 1;
        function own() { $db = 2; return $db; }
        function shared() { global $db;
            return $db; }
    """)
        == "3 4"
    )


def test_an_include_leads_to_its_file():
    with store_of({"lib/a.php": "", "bbs/b.php": '<?php include "$root/lib/a.php";'}) as store:
        [found] = definitions.definitions(Resolver(store), store.file("bbs/b.php"), 1, 25)
    assert found.path == "lib/a.php"


@pytest.mark.parametrize(
    ("method", "use"),
    [
        ("scope$0Paid($query) {}", "paid()"),
        ("getFull$0NameAttribute() {}", "full_name"),
        ("full$0Name(): Attribute {}", "full_name"),
        ("getFull$0NameAttribute() {}", "fullName"),
        ("full$0Name(): Attribute {}", "fullName"),
        ("po$0sts() { return $this->hasMany(Post::class); }", "posts"),
    ],
)
def test_a_model_s_methods_go_by_other_names(method, use):
    model = f"<?php class User extends Model {{ function {method} }}"
    assert used_on(f"#- a.php\n{model}\n#- b.php\n<?php\n(new User)->{use};\n$a->{use};") == "2 3?"


def test_an_accessor_whose_docblock_gives_type_arguments():
    tree = """
        #- a.php
        <?php class User extends Model {
            /** @return Attribute<string, never> */
            protected function full$0Name(): Attribute {}
        }
        function show(User $user) { return $user->full_name; }
    """
    assert used_on(tree) == "5"


@pytest.mark.parametrize(
    ("method", "line"), [("get$0PinAttribute", "2"), ("set$0PinAttribute", "3")]
)
def test_a_getter_is_read_and_a_setter_is_assigned(method, line):
    model = f"<?php class User extends Model {{ function {method}() {{}} }}"
    assert used_on(f"#- a.php\n{model}\necho (new User)->pin;\n(new User)->pin = 1;") == line


def test_a_scope_is_called_on_a_relation_or_a_builder():
    check_callers(r"""
        #- a.php
        <?php use Illuminate\Database\Eloquent\{Builder, Model, Relations\HasMany};
        class Post extends Model { function scope$0Live($query) {} }
        class Poll extends Model { function scopeLive($query) {} }
        class Blog extends Model {
            function posts(): HasMany { return $this->hasMany(Post::class); }
            function polls(): HasMany { return $this->hasMany(Poll::class); }
        }
        function show(Blog $blog, Builder $query, DateTime $other) {
            $blog->posts()->live(); // confirmed
            $blog->polls()->live();
            $query->live(); // possible
            $other->live();
        }
    """)


def test_a_forwarded_call_is_not_ruled_out():
    check_callers("""
        #- a.php
        <?php class Mailer { function se$0nd() {} }
        /** @method static void send() */
        class Mail extends Facade {}
        class Proxy extends ArrayObject { function __call($name, $arguments) {} }
        Mail::send(); // possible
        (new Proxy)->send(); // possible
    """)


def test_a_model_s_query_gives_the_model():
    check_callers(r"""
        #- a.php
        <?php use Illuminate\Database\Eloquent\Model;
        class Post extends Model { function u$0rl() {} }
        class Tag extends Model { function url() {} }
        $post = Post::where('id', 1)->firstOrFail();
        $post->url(); // confirmed
        $tag = Tag::find(1);
        $tag->url(); // excluded
        foreach (Post::all() as $each) $each->url(); // confirmed
        $other = Tag::find(1)->posts()->first();
        $other->url(); // possible
    """)
