import pytest

from outrider.index.search.roles import is_example, is_generated, is_test

TESTS = """
    tests/cart.py pkg/test_cart.py pkg/cart_test.py conftest.py app/tests.py cart_test.go
    src/cart.test.ts src/cart.spec.jsx src/__tests__/cart.js spec/cart_spec.rb js_tests/a.js
    src/test/java/Cart.java app/CartTest.kt Shop.Tests/Cart.cs src/cart/tests.rs cart_unittest.cc
    t/integration/tasks.py t/basic.t http/src/jvmTest/kotlin/Fake.kt crates/shop_test_utils/src/a.rs
"""
COPIES = """
    vendor/a/b.go static/vendor/jquery.js third_party/z.c dist/index.js build/lib/a.py a.min.js
    app.js.map api.pb.go api_pb2.py model.g.dart uv.lock package-lock.json ios/Pods/a/b.m
    api/vendor/github.com/a/b.go
"""
OWN = """
    src/contest.py latest.py attestation/sign.go src/Protest.java testing_tools.md distance.py
    tools/build/steps.py src/target/arm.rs admin/vendors.py src/main/java/com/example/Cart.java
    packages/t/tar.py app/controllers/vendor/payouts.rb pkg/kubelet/pods/list.go pods/views.py
    latest_utils/a.py app/abTest/variant.ts
"""


@pytest.mark.parametrize("path", TESTS.split())
def test_tests(path):
    assert is_test(path)


@pytest.mark.parametrize("path", COPIES.split())
def test_copies(path):
    assert is_generated(path)


@pytest.mark.parametrize("path", OWN.split())
def test_a_projects_own_code(path):
    assert (is_test(path), is_generated(path), is_example(path)) == (False, False, False)
