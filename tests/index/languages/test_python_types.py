from tests.index.checks import check


def test_an_unknown_receiver_has_no_link():
    check("""
        #- a.py
        class Other:
            def add(self): ...
        def f(x):
            x.a$0dd()
    """)


def test_the_last_assignment_wins():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        class Other:
            def add(self): ...
        x = Other()
        x = Cart()
        x.a$0dd()
    """)


def test_a_field_set_in_the_constructor():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        class Shop:
            def __init__(self, cart: Cart | None):
                self.cart = cart
            def buy(self):
                self.cart.a$0dd()
    """)


def test_a_chain_of_untyped_calls_keeps_the_subclass():
    check("""
        #- a.py
        class Base:
            @classmethod
            def make(cls): return cls()
            def copy(self): return self.__class__()
        class Cart(Base):
            def add(self): ...
        #       ^^^
        Cart.make().copy().a$0dd()
    """)


def test_a_property_and_a_context_manager():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        class Shop:
            @property
            def cart(self): return Cart()
            def __enter__(self): return self
        with Shop() as shop:
            shop.cart.a$0dd()
    """)


def test_a_generator_used_as_a_context_manager():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        @contextmanager
        def opened():
            yield Cart()
        with opened() as cart:
            cart.a$0dd()
    """)


def test_items_of_containers():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        async def load() -> dict[str, list[Cart]]: ...
        async def f():
            for name, carts in (await load()).items():
                carts[0].a$0dd()
    """)


def test_unpacks_a_named_tuple():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        class Row(NamedTuple):
            name: str
            cart: Cart
        def f(rows: list[Row]):
            for name, cart in rows:
                cart.a$0dd()
    """)


def test_a_generic_base():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        T = TypeVar("T")
        class Box(Generic[T]):
            def get(self) -> T: ...
        class Carts(Box[Cart]): ...
        Carts().get().a$0dd()
    """)


def test_a_generic_function_given_a_class():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        def make[T](kind: type[T]) -> T: ...
        make(Cart).a$0dd()
    """)


def test_an_overload_is_chosen_by_argument_type():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        class Other:
            def add(self): ...
        @overload
        def get(key: int) -> Other: ...
        @overload
        def get(key: str) -> Cart: ...
        def get(key): ...
        get("a").a$0dd()
    """)


def test_isinstance_narrows_after_an_early_exit():
    check("""
        #- a.py
        class Cart:
            def add(self): ...
        #       ^^^
        def f(x):
            if not isinstance(x, Cart):
                return
            x.a$0dd()
    """)


def test_narrowing_ends_with_its_branch():
    check("""
        #- a.py
        class Other:
            def add(self): ...
        def f(x):
            if isinstance(x, Other):
                pass
            x.a$0dd()
    """)


def test_a_diamond_is_searched_in_method_resolution_order():
    check("""
        #- a.py
        class Other:
            def add(self): ...
        class Left(Other): ...
        class Right(Other):
            def add(self): ...
        #       ^^^
        class Both(Left, Right):
            def add(self):
                super().a$0dd()
    """)


def test_an_enum_member_is_an_instance():
    check("""
        #- a.py
        class Colour(Enum):
            RED = 1
            def mix(self): ...
        #       ^^^
        Colour.RED.m$0ix()
    """)


def test_a_generic_that_doubles_at_each_step_ends():
    check("""
        #- a.py
        class A[T]:
            x: A[tuple[T, T]]
            def end(self): ...
        #       ^^^
        A().x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.x.e$0nd()
    """)


def test_a_field_annotated_as_a_descriptor_holds_what_that_gets():
    check("""
        #- a.py
        class Late[T]:
            def __get__(self, instance, owner) -> T: ...
        class Engine:
            def start(self): ...
        #       ^^^^^
        class Car:
            engine: Late[Engine] = Late()
        Car().engine.st$0art()
    """)
