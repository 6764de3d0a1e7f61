from inline_snapshot import snapshot

from outrider.index.queries.symbols import outline
from tests.index.checks import check, check_callers, store_of


def test_the_outline():
    source = """
        class Cart(val id: Int, seed: Int) : Base() {
          constructor() : this(1, 2)
          companion object { const val MAX = 3 }
          fun total(): Int { val local = 1 }
        }
        sealed interface Event { data object Gone : Event }
        enum class Size { BIG; fun f() = 1 }
        fun List<Cart>.clear() {}
        typealias Id = Int
    """
    with store_of({"a.kt": source}) as store:
        found = [f"{s.kind} {s.qualified}" for s in outline(store.file("a.kt"))]
    assert ", ".join(found) == snapshot(
        "class Cart, field Cart.id, method Cart.constructor, field Cart.MAX, method Cart.total, interface Event, class Event.Gone, enum Size, field Size.BIG, method Size.f, function List.clear, type Id"
    )


def test_an_import_may_rename_and_a_private_name_stays_in_its_file():
    check_callers("""
        #- text/Pad.kt
        package text
        fun pa$0d(word: String) = word
        #- text/Own.kt
        package text
        fun pad(word: String, width: Int) = pad(word)  // confirmed
        #- app/Hidden.kt
        package app
        private fun pad(word: String) = word
        fun a() = pad("a")  // excluded
        #- app/Star.kt
        package app
        import text.*
        fun b() = pad("b")  // confirmed
        #- app/As.kt
        import text.pad as spaced
        fun c() = spaced("c")  // confirmed
    """)


def test_values_pass_through_lambdas_and_the_standard_library():
    check_callers("""
        #- a.kt
        class Cart {
            fun sa$0ve() {}
        }
        fun cart(name: String = "", size: Int = 0, fill: Cart.() -> Unit) {}
        inline fun <reified T> make(seed: Int): T
        class Shop(val carts: Map<String, Cart>, first: Cart?) {
            val kept by lazy { first }
            fun save() {}
            fun all(any: Any) {
                kept?.save()  // confirmed
                kept?.apply { save() }  // confirmed
                kept.let { run { it.save() } }  // confirmed
                with(kept) { this.save() }  // confirmed
                kept.apply { this@Shop.save() }  // excluded
                kept.also { save() }  // excluded
                cart(size = 1) { save() }  // confirmed
                carts.values.filter { true }.map { it }.first().save()  // confirmed
                for ((_, one) in carts) one.save()  // confirmed
                make<Cart>(1).save()  // confirmed
                when (any) { is Cart -> any.save() }  // confirmed
                if (any !is Cart) return
                "${any.save()}"  // confirmed
                lost().apply { this.save() }  // possible
            }
        }
    """)


def test_an_extension_is_chosen_by_its_receiver_and_yields_to_a_member():
    check_callers("""
        #- a.kt
        open class Shape
        class Square : Shape() {
            fun draw(scale: Int) = draw()  // confirmed
        }
        class Dot : Shape() { fun draw() {} }
        fun Shape.dr$0aw() {}
        fun String.draw() {}
        fun all(square: Square, dot: Dot) {
            square.draw()  // confirmed
            square.draw(2)  // excluded
            dot.draw()  // excluded
            "a".draw()  // excluded
        }
    """)


def test_an_extension_of_a_library_type():
    check_callers("""
        #- a.kt
        import ui.Modifier
        import ui.View
        fun Modifier.fa$0de() = this
        fun View.fade() = this
        fun all(view: View, modifier: Modifier) {
            Modifier.fade()  // confirmed
            modifier.let { it.fade() }  // confirmed
            view.fade()  // excluded
        }
    """)


def test_a_companion_from_both_languages():
    check_callers("""
        #- Cart.kt
        open class Cart {
            fun again() = of(1)  // confirmed
            companion object {
                @JvmStatic fun o$0f(id: Int) = Cart()
            }
        }
        class Big : Cart() { val a = of(2) }  // confirmed
        val b = Cart.of(3)  // confirmed
        #- Main.java
        class Main {
            Cart a = Cart.of(1);  // confirmed
            Cart b = Cart.Companion.of(1);  // confirmed
        }
    """)


def test_java_calls_the_top_level_of_a_file():
    check_callers("""
        #- text/pad.kt
        package text
        fun String.pa$0d(width: Int) = this
        #- text/Near.java
        package text;
        class Near { String a = PadKt.pad("a", 1); }  // confirmed
        #- app/Far.java
        package app;
        import text.PadKt;
        import static text.PadKt.pad;
        class Far {
            String a = PadKt.pad("a", 1);  // confirmed
            String b = pad("a", 1);  // confirmed
        }
    """)


def test_java_reads_a_property_of_the_top_level():
    check_callers("""
        #- a.kt
        @file:JvmName("Limits")
        val mo$0st get() = 1
        #- Main.java
        class Main { int a = Limits.getMost(); }  // confirmed
    """)


def test_an_override_of_java_is_reached_through_its_interface():
    check_callers("""
        #- Alarm.java
        interface Alarm { void ring(int times, Object with); void ring(String tune, Object with); }
        class Guard {
            void a(Alarm alarm) { alarm.ring(1, null); }  // confirmed
            void b(Alarm alarm) { alarm.ring("a", null); }  // excluded
        }
        #- Bell.kt
        class Bell : Alarm {
            override fun ri$0ng(times: Int, with: Any?) {}
        }
    """)


def test_a_getter_of_java_is_a_property():
    check("""
        #- Shop.java
        class Shop { java.util.List<Cart> getCarts() {} }
        #- a.kt
        class Cart { fun save() {} }
        //               ^^^^
        fun all(shop: Shop) = shop.carts.forEach { it.sa$0ve() }
    """)


def test_an_override_has_the_defaults_of_its_base():
    check("""
        #- a.kt
        interface Store { fun load(fresh: Boolean = false) }
        class Disk : Store { override fun load(fresh: Boolean) {} }
        //                                ^^^^
        val a = Disk().lo$0ad()
    """)


def test_a_constructor_is_chosen_among_overloads():
    check_callers("""
        #- a.kt
        open class Cart(val id: Int) {
            constr$0uctor(name: String) : this(1)
            constructor() : this("a")  // confirmed
        }
        class Big : Cart("big")  // confirmed
        val a = Cart("a")  // confirmed
        val b = Cart(1)
    """)


def test_a_named_argument_is_the_property_that_it_sets():
    check("""
        #- a.kt
        data class Cart(val id: Int, val size: Int)
        //                               ^^^^
        val a = Cart(1, 2).copy(si$0ze = 1)
    """)


def test_a_name_in_a_string_is_a_use():
    check("""
        #- a.kt
        val dynamic = 1
        //  ^^^^^^^
        val b = "is $dyna$0mic."
    """)


def test_java_uses_the_name_that_a_function_is_given_for_it():
    check_callers("""
        #- Url.kt
        class Url {
            companion object {
                @JvmStatic @JvmName("parse") fun String.to$0Url() = Url()
            }
        }
        #- Main.java
        class Main { Url a = Url.parse("a"); }  // confirmed
    """)


def test_a_property_that_holds_a_function_is_called_through_its_base():
    check_callers("""
        #- a.kt
        class Load { operator fun invoke() {} }
        interface Cases { val load: Load }
        class Real(override val lo$0ad: Load) : Cases
        class Other(val load: () -> Unit)
        fun all(cases: Cases, other: Other) {
            cases.load()  // confirmed
            other.load()  // excluded
        }
    """)


def test_a_flow_hands_its_values_to_lambdas():
    check("""
        #- a.kt
        import kotlinx.coroutines.flow.Flow
        class Cart { fun save() {} }
        //               ^^^^
        fun all(carts: Flow<Cart>) = carts.filter { true }.collect { it.sa$0ve() }
    """)


def test_annotations_of_the_top_level_belong_to_their_declaration():
    source = '@Preview\n@Named("a(") // why\n@Composable\nprivate fun Card() {}\n'
    with store_of({"a.kt": source}) as store:
        facts = store.file("a.kt").facts
        [card] = [decl for decl in facts.decls if decl.name == "Card"]
        calls = [facts.call(number) for number in card.decorators]
    assert [(call.callee.name, call.line) for call in calls] == [
        ("Preview", 1), ("Named", 2), ("Composable", 3),
    ]  # fmt: skip
    assert (card.first_line, calls[1].arguments[0].parts) == (1, ("a(",))


def test_a_function_outranks_an_extension_that_only_may_fit():
    check("""
        #- a.kt
        import lib.Context
        import lib.Screen
        fun Context.label(id: Int) {}
        fun label(id: Int) {}
        //  ^^^^^
        class Home : Screen { val a = la$0bel(1) }
    """)


def test_a_property_may_have_an_explicit_backing_field():
    check("""
        #- a.kt
        class Model : Base() {
            val state: Flow<Int>
                field = Mutable<Int>(1)
            fun save() {}
            //  ^^^^
        }
        val a = Model().sa$0ve()
    """)


def test_super_leads_to_the_base():
    check("""
        #- a.kt
        open class Base { open fun close() {} }
        //                         ^^^^^
        class Cart : Base() { override fun close() { super.clo$0se() } }
    """)


def test_a_value_whose_type_is_lost_rules_nothing_out():
    check_callers("""
        #- a.kt
        import lib.Rows
        interface Shape
        class Dot : Shape
        fun Dot.dr$0aw() {}
        fun all(rows: Rows, shape: Shape) {
            rows.map { it }.first().draw()  // possible
            listOf(lost()).first().draw()  // possible
            require(shape is Dot)
            shape.draw()  // possible
        }
    """)


def test_a_text_may_end_in_an_annotation():
    with store_of({"a.kt": "class Cart\nval size = 1\n  @get:Lazy @set:La"}) as store:
        assert "Cart" in [symbol.name for symbol in outline(store.file("a.kt"))]


def test_a_nested_class_may_have_its_constructor_on_another_line():
    check("""
        #- a.kt
        class Reader {
          class Options
          @Inject
          private constructor(val names: String) {
            //                    ^^^^^
            fun first() = na$0mes
          }
        }
    """)
