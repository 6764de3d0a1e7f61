import pytest

from tests.index.checks import check


def test_a_block_shadows_and_var_does_not_stay_in_it():
    check("""
        #- a.js
        function f() {
          { var x = 1; }
        //      ^
          { let x = 2; }
          $0x;
        }
    """)


def test_a_type_and_a_value_share_a_name():
    check("""
        #- a.ts
        const Cart = 1;
        interface Cart {}
        //        ^^^^
        let x: Ca$0rt;
    """)


def test_a_parameter_property():
    check("""
        #- a.ts
        class Cart { add() {} }
        //           ^^^
        class Shop {
          constructor(private cart?: Cart) {}
          buy = () => this.cart!.a$0dd();
        }
    """)


def test_a_plain_function_has_its_own_this():
    check("""
        #- a.js
        class Other { add() { return function () { this.a$0dd(); }; } }
    """)


def test_static_and_instance_members_differ():
    check("""
        #- a.ts
        class Cart {
          add() {}
          static add() {}
        //       ^^^
        }
        Cart.a$0dd();
    """)


def test_super_calls_the_base_constructor():
    check("""
        #- a.ts
        class A { constructor() {} }
        //        ^^^^^^^^^^^
        class B extends A { constructor() { su$0per(); } }
    """)


def test_a_callback_is_typed_by_its_callee():
    check("""
        #- a.ts
        class Cart { add() {} }
        //           ^^^
        interface Visit<T> { (item: T): void }
        declare function each<T>(items: T[], visit: Visit<T>): void;
        each([new Cart()], (cart) => cart.a$0dd());
    """)


def test_promises_maps_and_arrays_carry_their_items():
    check("""
        #- a.ts
        class Cart { add() {} }
        //           ^^^
        declare function load(): Promise<Map<string, Cart[]>>;
        for (const [name, carts] of await load()) carts.map((c) => c).forEach((c) => c.a$0dd());
    """)


def test_destructured_props_of_an_intersection():
    check("""
        #- a.tsx
        class Cart { add() {} }
        //           ^^^
        type Props<T> = { item: T } & { name: string };
        const View = ({ item }: Readonly<Props<Cart>>) => <b onClick={() => item.a$0dd()} />;
    """)


def test_an_overload_is_chosen_by_arity():
    check("""
        #- a.ts
        class Cart { add() {} }
        //           ^^^
        class Other { add() {} }
        function get(): Other;
        function get(key: string): Cart;
        function get(key?: string): any {}
        get("a").a$0dd();
    """)


def test_a_method_that_returns_this_keeps_the_subclass():
    check("""
        #- a.ts
        class Base { self(): this { return this; } }
        class Cart extends Base { add() {} }
        //                        ^^^
        new Cart().self().a$0dd();
    """)


def test_instanceof_narrows():
    check("""
        #- a.ts
        class Cart { add() {} }
        //           ^^^
        function f(x: unknown) { return x instanceof Cart && x.a$0dd(); }
    """)


def test_a_conditional_type_is_either_branch():
    check("""
        #- a.ts
        class Cart { add() {} }
        //           ^^^
        type Maybe<T> = T extends string ? Cart : never;
        function f(x: Maybe<"a">) { x.a$0dd(); }
    """)


def test_interfaces_and_namespaces_merge():
    check("""
        #- a.ts
        namespace Shop { export interface Cart { size: number } }
        interface Cart { size: number }
        interface Cart { add(): void }
        //               ^^^
        function f(x: Cart) { x.a$0dd(); }
    """)


def test_generic_call_signatures_without_semicolons():
    check("""
        #- a.ts
        interface Make {
            <T extends Function | null>(fn: T): T
            // named
            <T extends Function | null>(name: string, fn: T): T
        }
        function after() {}
        //       ^^^^^
        af$0ter()
    """)


@pytest.mark.parametrize(
    "pair",
    [
        "await Promise.all([new User(), load()])",
        "[new User(), new Order()] as const",
        "[new User(), new Order()]",
    ],
)
def test_each_place_of_a_fixed_array_has_its_own_type(pair):
    check(f"""
        #- a.ts
        class User {{ save() {{}} }}
        class Order {{
          save() {{}}
        //^^^^
        }}
        declare function load(): Promise<Order>;
        const [user, order] = {pair};
        order.sa$0ve();
    """)


def test_a_field_without_a_type_is_still_its_classs_own():
    check("""
        #- a.ts
        interface Closable { closed: boolean }
        class File implements Closable { closed = false }
        //                               ^^^^^^
        new File().clo$0sed;
    """)
