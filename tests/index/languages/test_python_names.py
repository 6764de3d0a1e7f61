from tests.index.checks import check


def test_follows_an_import():
    check("""
        #- cart.py
        def total(): ...
        #   ^^^^^
        #- app.py
        from cart import total
        to$0tal()
    """)


def test_follows_aliases_and_reexports_in_a_src_layout():
    check("""
        #- src/shop/__init__.py
        from .cart import *
        #- src/shop/cart.py
        def total(): ...
        #   ^^^^^
        #- tests/test_cart.py
        from shop import total as add
        ad$0d()
    """)


def test_reaches_a_submodule_through_its_package():
    check("""
        #- shop/__init__.py
        from . import cart
        #- shop/cart.py
        def total(): ...
        #   ^^^^^
        #- app.py
        import shop.cart
        shop.cart.to$0tal()
    """)


def test_a_star_import_takes_only_what_all_lists():
    check("""
        #- a.py
        def run(): ...
        #   ^^^
        #- b.py
        __all__ = ["other"]
        def run(): ...
        #- app.py
        from a import *
        from b import *
        ru$0n()
    """)


def test_a_module_in_a_package_does_not_shadow_the_standard_library():
    check("""
        #- shop/__init__.py
        #- shop/json.py
        def loads(): ...
        #- shop/app.py
        import json
        json.lo$0ads()
    """)


def test_prefers_the_nearest_of_two_projects():
    check("""
        #- one/core/__init__.py
        def run(): ...
        #- two/core/__init__.py
        def run(): ...
        #   ^^^
        #- two/main.py
        from core import run
        ru$0n()
    """)


def test_a_parameter_shadows_a_function():
    check("""
        #- a.py
        def run(): ...
        def start(run):
        #         ^^^
            ru$0n()
    """)


def test_a_method_does_not_see_its_class_scope():
    check("""
        #- a.py
        def run(): ...
        #   ^^^
        class A:
            def run(self):
                ru$0n()
    """)


def test_a_comprehension_keeps_its_variable():
    check("""
        #- a.py
        def item(): ...
        #   ^^^^
        [item for item in ()]
        it$0em()
    """)


def test_global_assigns_the_module_variable():
    check("""
        #- a.py
        pass; count = 0
        #     ^^^^^
        def add():
            global count
            cou$0nt = 1
    """)


def test_a_pattern_captures_a_name():
    check("""
        #- a.py
        def run(): ...
        def start(x):
            match x:
                case [run]:
        #             ^^^
                    ru$0n()
    """)


def test_a_quoted_annotation_links():
    check("""
        #- a.py
        def f(x: "list[Ca$0rt]"): ...
        class Cart: ...
        #     ^^^^
    """)


def test_overloads_are_one_function():
    check("""
        #- a.py
        @overload
        def f(x: int): ...
        def f(x): ...
        #   ^
        $0f(1)
    """)


def test_circular_imports_and_bases_end():
    check("""
        #- a.py
        from b import B, x
        class A(B): ...
        A().x.y$0y
        #- b.py
        from a import A, x
        class B(A): ...
    """)


def test_a_syntax_error_spares_the_rest():
    check("""
        #- a.py
        def good(): ...
        #   ^^^^
        def bad(:
            pass
        go$0od()
    """)


def test_a_cjk_name_after_an_emoji():
    check("""
        #- a.py
        def 合計(): ...
        #   ^^
        "🛒"; $0合計()
    """)
