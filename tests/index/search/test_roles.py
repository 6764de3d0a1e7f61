import pytest

from outrider.index.search.roles import (
    is_example,
    is_generated,
    is_minified,
    is_test,
    named_by_locale,
)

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


@pytest.mark.parametrize(
    "paths",
    [
        "messages/en-US.json messages/de-DE.json messages/zh-Hant-TW.json messages/oc.json",
        "en.yml pt_BR.yml",
        "src/texts/en.ts src/texts/fr.ts",
        "web/active.en.toml web/active.es.toml",
        "public/en/common.json public/ja/common.json",
        "res/values-de/strings.xml res/values-fr/strings.xml res/values-pt-rBR/strings.xml",
    ],
)
def test_translations_are_known_by_their_siblings(paths):
    others = """
        messages/index.ts messages/schema.json src/texts/db.ts util/id.js util/is.js data/en.json
        pages/en/index.js pages/de/index.js .github/ci.yml .github/cd.yml .github/pr.yml
    """
    assert named_by_locale([*paths.split(), *others.split()]) == set(paths.split())


def test_a_long_line_alone_does_not_make_a_script_minified():
    assert is_minified("app.js", "/*! MIT */\n" + "function a(){b()}" * 30)
    assert not is_minified("app.js", f'const logo = "data:;base64,{"A" * 900}"\nfetch("/a")\n')
    assert not is_minified("app.js", "function a() {\n  b()\n}\n" * 90 + "function a(){b()}" * 30)
