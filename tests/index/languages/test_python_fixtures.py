from tests.index.checks import check, check_callers


def test_the_nearest_fixture_fills_a_parameter():
    check_callers("""
        #- tests/conftest.py
        import pytest
        @pytest.fixture
        def bas$0ket(): ...
        #- tests/test_a.py
        import pytest
        def test_plain(basket): ...  # confirmed
        def helper(basket): ...
        @pytest.mark.parametrize("size, basket", [])
        def test_given(size, basket): ...
        #- tests/inner/conftest.py
        import pytest
        @pytest.fixture
        def basket(basket): ...  # confirmed
        #- tests/inner/test_b.py
        def test_overridden(basket): ...
        #- other/test_c.py
        def test_out_of_reach(basket): ...
    """)


def test_a_plugin_s_fixture_may_have_another_name():
    check_callers("""
        #- conftest.py
        pytest_plugins = ["helpers"]
        #- helpers.py
        from pytest import fixture
        @fixture(name="basket")
        def make_bas$0ket(): ...
        #- test_a.py
        class TestCart:
            def test_it(self, basket): ...  # confirmed
    """)


def test_a_parameter_holds_what_its_fixture_yields():
    check("""
        #- conftest.py
        import pytest
        class Basket:
            def add(self): ...
            #   ^^^
        @pytest.fixture(scope="module")
        def basket():
            yield Basket()
        #- test_a.py
        def test_it(basket):
            basket.a$0dd()
    """)
