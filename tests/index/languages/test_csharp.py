import pytest

from outrider.index.queries import import_graph
from outrider.index.snapshot import Snapshot
from tests.index.checks import check, check_callers, store_of

CART = """
    #- Cart.cs
    namespace Shop.Core;
    public class Cart {
      public int Total() => 1;
      //         ^^^^^
    }
    public class Other { public int Total() => 2; }
"""


@pytest.mark.parametrize(
    "statements",
    [
        "cart.To$0tal();",
        "cart?.To$0tal();",
        "Shop.Core.Cart made = new(); made.To$0tal();",
        "(await Load()).To$0tal();",
        "carts.Where(c => true).Select(c => c.To$0tal());",
        "foreach (var (_, one) in named) one.To$0tal();",
        "if (named.TryGetValue(key, out var one)) one.To$0tal();",
        "if (key is not Cart one) return; one.To$0tal();",
        "_ = key switch { Other one => 0, Cart one => one.To$0tal() };",
        "_ = from one in carts select one.To$0tal();",
        "new { Held = cart }.Held.To$0tal();",
        "carts[0].To$0tal();",
        "Own(this).To$0tal(); Cart Own(Till till) => cart;",
        "Pick(one: cart, 1).To$0tal();",
        "Pair().Second.To$0tal();",
        "Later().To$0tal(); Cart Later() => null;",
        "Run(cart.To$0tal);",
        "services.GetRequiredService<Cart>().To$0tal();",
        '_ = $"{cart.To$0tal():N}";',
        "\n    #if A\n    F();\n    #else\n    cart.To$0tal();\n    #endif\n    ",
    ],
)
def test_follows_a_value(statements):
    check(f"""{CART}
    #- Till.cs
    using Shop.Core;
    class Till(Cart cart, List<Cart> carts, Dictionary<string, Cart> named) {{
      Task<Cart> Load() => null;
      Cart Pick(Cart one, int count) => one;
      Other Pick(Other one, string name) => one;
      (Other First, Cart Second) Pair() => default;
      async void Ring(object key, IServiceProvider services) {{
        {statements}
      }}
    }}
    """)


@pytest.mark.parametrize(
    ("elsewhere", "using", "written"),
    [
        ("", "using Basket = Shop.Core.Cart;", "Basket"),
        ("", "namespace Shop.Core.Inner;", "Cart"),
        ("", "namespace Shop; using Core;", "Cart"),
        ("", "", "global::Shop.Core.Cart"),
        ("global using Shop.Core;", "", "Cart"),
        ("global using Basket = Shop.Core.Cart;", "", "Basket"),
    ],
)
def test_finds_a_type(elsewhere, using, written):
    check(f"""{CART}
    #- Usings.cs
    {elsewhere}
    #- Till.cs
    {using}
    class Till {{ int Ring({written} cart) => cart.To$0tal(); }}
    """)


def test_a_project_sees_those_that_it_references():
    check("""
        #- web/Web.csproj
        <Project><ProjectReference Include="..\\lib\\Lib.csproj" /><Using Include="Shop" /></Project>
        #- web/Program.cs
        Cart.Op$0en();
        #- lib/Lib.csproj
        #- lib/Cart.cs
        namespace Shop;
        class Cart { public static void Open() {} }
        //                              ^^^^
        #- app/App.csproj
        #- app/Cart.cs
        class Cart { public static void Open() {} }
    """)


def test_the_number_of_type_arguments_picks_a_type():
    check("""
        #- A.cs
        class Result { public void Show() {} }
        #- B.cs
        class Result<T> { public void Show() {} }
        //                            ^^^^
        #- C.cs
        class Page { void Run(Result<int> result) => result.Sh$0ow(); }
    """)


def test_parts_of_a_class_see_each_other():
    check("""
        #- A.cs
        partial class Cart { int Size { get; } }
        //                       ^^^^
        #- B.cs
        partial class Cart { int Total => Si$0ze; }
    """)


def test_each_project_has_its_own_partial_class():
    check("""
        #- a/A.csproj
        #- a/App.cs
        partial class App { public static void Run() {} }
        #- b/B.csproj
        #- b/App.cs
        partial class App { public static void Run() {} }
        //                                     ^^^
        #- b/Program.cs
        App.R$0un();
    """)


@pytest.mark.parametrize(
    ("before", "after", "use"),
    [
        ("static int", "<[Kept(1)] T>(this Cart cart) => 1;", "Wei$0ght<int>()"),
        ("extension(Cart cart) { int", "() => 1; }", "Wei$0ght()"),
        ("extension(Cart cart) { int", " => 1; }", "Wei$0ght"),
    ],
)
def test_forms_of_extension(before, after, use):
    check(f"""
        #- Scales.cs
        static class Scales {{ {before}
           Weight{after}
        // ^^^^^^
        }}
        #- Cart.cs
        class Cart {{ int Of(Cart cart) => cart.{use}; }}
    """)


def test_callers_of_an_extension():
    check_callers("""
        #- Setup.cs
        namespace Shop;
        static class Setup {
          public static void Add$0Shop(this IServiceCollection services) {}
          static void All(IServiceCollection all) => AddShop(all); // confirmed
        }
        #- Program.cs
        using Shop;
        var builder = WebApplication.CreateBuilder(args);
        builder.Services.AddShop(); // confirmed
        Setup.AddShop(builder.Services); // confirmed
    """)


def test_a_library_may_have_its_own_method_of_a_plain_name():
    check_callers("""
        #- A.cs
        static class Lists {
          public static void A$0dd<T>(this IEnumerable<T> items, T one, T other) {}
          static void Run(List<int> numbers, StringDictionary map) {
            numbers.Add(1, 2); // confirmed
            numbers.Add(1); // excluded
            map.Add("a", "b"); // possible
          }
        }
    """)


def test_the_items_of_a_list_pick_an_extension():
    check("""
        #- A.cs
        class Cart {} class Door {}
        static class Views {
          static void Show(this IEnumerable<Door> all) {}
          static void Show(this IEnumerable<Cart> all) {}
          //          ^^^^
          static void Run(List<Cart> carts) => carts.Sh$0ow();
        }
    """)


def test_what_a_library_returns_may_be_ours():
    check_callers("""
        #- Cart.cs
        class Cart { public void Op$0en() {} }
        class Door { public void Open() {} }
        class Page : View<Cart> {
          void Run(Door door, Stream stream) {
            Json.Read<Cart>("").Open(); // possible
            Model.Open(); // possible
            door.Open(); // excluded
            stream.Open(); // excluded
          }
        }
    """)


def test_an_attribute_is_used_without_its_suffix():
    check("""
        #- A.cs
        class Audited {}
        class AuditedAttribute : Attribute {}
        //    ^^^^^^^^^^^^^^^^
        [Aud$0ited] class Refunds {}
    """)


def test_arguments_are_counted_however_they_are_written():
    check_callers("""
        #- A.cs
        class Cart {
          static void Sa$0ve(Cart cart, int size) {}
          void Run() {
            Save(this, 1); // confirmed
            Save(cart: null, 1); // confirmed
            Save(null, // confirmed
        #if BIG
              9
        #else
              1
        #endif
            );
          }
        }
    """)


def test_callers_of_a_constructor():
    check_callers("""
        #- A.cs
        class Cart {
          public Ca$0rt(int size) {}
          public Cart() : this(1) {} // confirmed
        }
        class Big() : Cart(9); // confirmed
        class Small : Cart {
          Small() : base(1) {} // confirmed
          Cart Make() => new(2); // confirmed
        }
    """)


def test_naming_a_type_stands_for_importing_its_file():
    files = {
        "Cart.cs": "namespace Shop; class Cart {}",
        "Door.cs": "namespace Shop; class Door {}",
        "Till.cs": "using Shop;\nclass Till { Cart one;\nCart other; }",
    }
    with store_of(files) as store:
        snapshot = Snapshot(store, None)
        imported = import_graph.imports(snapshot, "Till.cs")
        importers = import_graph.account(snapshot, "Cart.cs").references
    assert [(at.symbol.path, at.span.line) for at in imported] == [("Cart.cs", 2)]
    assert [(at.span.path, at.span.line) for at in importers] == [("Till.cs", 2)]


RAZOR = """
    #- Web.csproj
    <Project><RootNamespace>Shop</RootNamespace></Project>
    #- _Imports.razor
    @using Shop.Parts
    #- Cart.cs
    namespace Shop;
    public class Cart {
      public int Total() => 1;
      //         ^^^^^
    }
"""


@pytest.mark.parametrize(
    "markup",
    [
        "<p>It's a@b.c: @Held.To$0tal().</p>",
        '<a href="/x/@(Held.To$0tal() + "a")">',
        '<a @onclick="() => Held.To$0tal()">',
        "@foreach (var one in All) { <li>Don't { @one.To$0tal()</li> }",
        "@if (1 < 2) { <br> } else if (true) { @:it's @Held.To$0tal()\n    }",
        "@{ var one = Held; } <div><div></div>@one.To$0tal()</div>",
        '<Badge Count="Held.To$0tal()" />',
        "@code { RenderFragment Row => @<p>@Held.To$0tal()</p>; }",
    ],
)
def test_razor_markup(markup):
    check(f"""{RAZOR}
    #- Pages/Home.razor
    @inject Cart Held
    {markup}
    @code {{ List<Cart> All = []; }}
    """)


def test_a_view_has_its_model():
    check(f"""{RAZOR}
    #- Views/Home.cshtml
    @model Shop.Cart
    <p>@Model.To$0tal()</p>
    """)


def test_a_tag_makes_its_component_which_has_code_behind():
    check("""
        #- Shop.csproj
        #- _Imports.razor
        @using Shop.Parts
        #- Parts/Badge.razor
        <b>@Count</b>
        #- Parts/Badge.razor.cs
        namespace Shop.Parts;
        partial class Badge { public int Count { get; set; } }
        //                               ^^^^^
        #- Pages/Home.razor
        <Badge Co$0unt="1" />
    """)


def test_a_member_may_have_a_body_in_only_one_branch():
    check_callers("""
        #- a.cs
        interface ILog {
            void Flush()
        #if BODIES
            { Write(); }  // confirmed
        #else
            ;
        #endif
            void Wr$0ite();
        }
    """)
