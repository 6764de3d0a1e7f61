"""Which file an import leads to, given the manifests and configs that real projects have."""

from pkgutil import resolve_name

import pytest

from outrider.index.languages import language_of
from outrider.index.languages.java import modules as java
from outrider.index.languages.language import Tree
from tests.index.checks import check


def modules_of(importer, files):
    def holding(word):
        return sorted(path for path, text in files.items() if word in text)

    tree = Tree(frozenset({importer, *files}), {"": "top"}, lambda at: files.get(at, ""), holding)
    return resolve_name(language_of(importer).modules)(tree)


def found(importer, name, files, *empty):
    module = modules_of(importer, dict.fromkeys(empty, "") | files).find(importer, name)
    return module and module.paths[0]


@pytest.mark.parametrize(
    "config",
    [
        'export default { resolve: { alias: { ui: path.resolve(__dirname, "parts") } } }',
        'f({ alias: { "ui": fileURLToPath(new URL("./parts/", import.meta.url)) } })',
        'f({ alias: { "ui/": new URL("./parts/", import.meta.url).pathname } })',
        "f({ alias: { ui: `${import.meta.dirname}/parts` } as const })",
        'f({ alias: { ui: /* here */ process.cwd() + "/parts" } })',
        'f({ alias: { ui: "/parts" } })',
        'f({ alias: { "ui/cart$": "./parts/cart.js" } })',
        'f({ alias: [{ find: "ui", replacement: resolve("parts") }] })',
        r'f({ alias: [...other, { find: /^ui\/(.*)/, replacement: join(__dirname, "parts/$1") }] })',
        'const at = (...p) => join(__dirname, ...p); const alias = { ui: at("parts") }; f({ alias })',
        'function at(p) { return join(__dirname, p) } c.resolve.alias.set("a", 1).set("ui", at("parts"))',
        'config.resolve.alias["ui"] = resolve("parts")',
        'config.resolve.alias = { ...config.resolve.alias, ui: resolve("parts") }',
        'import { PARTS as P } from "./config/paths"; f({ alias: { ui: P } })',
        'const paths = require("./config/old"); f({ alias: { ui: paths.parts } })',
        'const { parts } = require("./config/old"); f({ alias: { ui: parts } })',
    ],
)
def test_a_bundlers_alias(config):
    files = {
        "web/vite.config.ts": config,
        "web/config/paths.ts": 'export const PARTS = resolve(__dirname, "../parts");',
        "web/config/old.js": 'module.exports = { parts: resolve(__dirname, "../parts") };',
        "web/parts/cart.ts": "",
    }
    assert found("web/app.ts", "ui/cart", files) == "web/parts/cart.ts"
    assert found("web/app.ts", "uicart", files) is None
    assert found("other/app.ts", "ui/cart", files) is None


@pytest.mark.parametrize(
    ("path", "config", "name"),
    [
        ("build/webpack.base.js", 'f({ alias: { "@": join(__dirname, "../code") } })', "@/cart"),
        ("webpack.config.js", 'f({ resolve: { modules: ["node_modules", "code"] } })', "cart"),
        (".babelrc", '{ plugins: [["module-resolver", { alias: { x: "./code" } }]] }', "x/cart"),
        (
            "jest.config.js",
            'f({ moduleNameMapper: { "^x/(.*)$": "<rootDir>/code/$1" } })',
            "x/cart",
        ),
        ("svelte.config.js", 'f({ kit: { alias: { "$x/*": "code/*" } } })', "$x/cart"),
        ("svelte.config.js", 'f({ kit: { files: { lib: "code" } } })', "$lib/cart"),
        ("nuxt.config.ts", 'f({ srcDir: "code/" })', "~/cart"),
        ("nuxt.config.ts", "", "@/code/cart"),
        ("deno.jsonc", '{ "imports": { "x/": "./code/", /* a */ } }', "x/cart.ts"),
        ("import_map.json", '{ "imports": { "x": "./code/cart.ts" } }', "x"),
        ("package.json", '{ "dependencies": { "x": "file:code" } }', "x/cart"),
        ("package.json", '{ "_moduleAliases": { "@x": "code" } }', "@x/cart"),
    ],
)
def test_other_tools_aliases(path, config, name):
    files = {"package.json": "{}", path: config}
    assert found("pages/a.ts", name, files, "code/cart.ts") == "code/cart.ts"


@pytest.mark.parametrize(
    ("package", "name", "path"),
    [
        ("@sveltejs/kit", "$lib/cart", "src/lib/cart.ts"),
        ("@sveltejs/kit", "$lib/cart.svelte", "src/lib/cart.svelte.ts"),
        ("nuxt", "~/cart", "app/cart.ts"),
        ("nuxt", "#shared/cart", "shared/cart.ts"),
        ("@vue/cli-service", "@/cart", "src/cart.js"),
    ],
)
def test_a_frameworks_own_aliases(package, name, path):
    files = {"package.json": f'{{ "devDependencies": {{ "{package}": "*" }} }}'}
    assert found("a.ts", name, files, path) == path
    assert found("a.ts", name, {}, path) is None


@pytest.mark.parametrize(
    "config",
    [
        "const a = b, b = a; f({ alias: { ui: a } })",
        "const at = (x) => at(x + x) + at(x); f({ alias: { ui: at('a') } })",
        'import a from "./vite.config"; export default a; f({ alias: a })',
        "f({ alias: [{ find: /(?<=ui/, replacement: './parts' }, 3], modules: [1], files: 2 })",
        'f({ alias: { ui: resolve(process.env.ROOT, "parts") } })',
        "f({ alias: { ui: resolve(, [...], {...}) ",
    ],
)
def test_an_alias_that_cannot_be_worked_out_leads_nowhere(config):
    assert found("a.ts", "ui/cart", {"vite.config.js": config}, "parts/cart.ts") is None


def test_only_tests_import_a_test_runners_mock():
    files = {"vitest.config.ts": 'f({ alias: { axios: "./__mocks__/http.ts" } })'}
    assert found("a.test.ts", "axios", files, "__mocks__/http.ts") == "__mocks__/http.ts"
    assert found("a.ts", "axios", files, "__mocks__/http.ts") is None


def test_a_tsconfig_extends_a_package_and_names_its_own_folder():
    files = {
        "shared/package.json": '{ "name": "@shop/config" }',
        "shared/base.json": '{ "compilerOptions": { "paths": { "@/*": ["${configDir}/x/*"] } } }',
        "web/tsconfig.json": '{ "extends": "@shop/config/base" }',
    }
    assert found("web/a.ts", "@/b", files, "web/x/b.ts", "shared/x/b.ts") == "web/x/b.ts"


@pytest.mark.parametrize(
    ("tsconfig", "source"),
    [
        ('{ "compilerOptions": { "rootDir": "code", "outDir": "dist" } }', "p/code/sums.ts"),
        ('{ "compilerOptions": { "outDir": "./dist/" }, "include": ["ts/**/*"] }', "p/ts/sums.ts"),
        ("{}", "p/source/sums.ts"),
    ],
)
def test_built_output_leads_to_its_source(tsconfig, source):
    manifest = '{ "name": "p", "exports": { ".": { "types": "./dist/sums.d.ts" } } }'
    files = {"p/package.json": manifest, "p/tsconfig.json": tsconfig}
    assert found("a.ts", "p", files, source) == source
    assert found("a.ts", "p/dist/sums", files, source) == source
    assert not modules_of("a.ts", files).is_outside("p/generated")


def test_a_scope_of_an_import_map_outranks_its_imports():
    files = {
        "deno.json": '{ "importMap": "maps/all.json" }',
        "maps/all.json": '{"imports": {"x": "../a.ts"}, "scopes": {"../old/": {"x": "../b.ts"}}}',
    }
    assert found("new/main.ts", "x", files, "a.ts", "b.ts") == "a.ts"
    assert found("old/main.ts", "x", files, "a.ts", "b.ts") == "b.ts"


def test_root_dirs_are_one_folder():
    files = {"tsconfig.json": '{ "compilerOptions": { "rootDirs": ["src", "gen"] } }'}
    assert found("src/ui/a.ts", "./b", files, "gen/ui/b.ts") == "gen/ui/b.ts"


def test_a_file_for_each_platform():
    check("""
        #- pay.ios.ts
        export function pay() {}
        //              ^^^
        #- pay.android.ts
        export function pay() {}
        //              ^^^
        #- app.ts
        import { pay } from "./pay";
        pa$0y();
    """)


def test_a_member_of_a_deno_workspace():
    files = {
        "deno.json": '{ "imports": { "sums": "jsr:@shop/cart@^1/sums" } }',
        "cart/deno.json": '{ "name": "@shop/cart", "exports": { "./sums": "./add.ts" } }',
    }
    for name in ("sums", "@shop/cart/sums", "jsr:@shop/cart@1/sums"):
        assert found("a.ts", name, files, "cart/add.ts") == "cart/add.ts"


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = { "a.b" = "code/x" }', "a.b.cart"),
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = { "" = "code" }', "x.cart"),
        ("pyproject.toml", '[tool.setuptools.packages.find]\nwhere = ["code"]', "x.cart"),
        ("pyproject.toml", '[[tool.poetry.packages]]\ninclude = "x"\nfrom = "code"', "x.cart"),
        (
            "pyproject.toml",
            'tool.poetry.packages = [{include="x", from="code", to="a"}]',
            "a.x.cart",
        ),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel]\npackages = ["code/x"]', "x.cart"),
        ("pyproject.toml", '[tool.hatch.build.sources]\n"code/x" = "a"', "a.cart"),
        ("pyproject.toml", '[tool.maturin]\npython-source = "code"', "x.cart"),
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["code/x"]', "cart"),
        ("setup.cfg", "[options]\npackage_dir =\n  a = code/x\n", "a.cart"),
        ("setup.cfg", "[options]\npackage_dir = =code", "x.cart"),
        ("setup.py", "setup(\n  package_dir={'a': 'code/x'},\n)", "a.cart"),
        ("setup.py", "setup(package_dir={'a': '.'})", "a.code.x.cart"),
    ],
)
def test_a_python_project_says_where_its_packages_are(path, text, name):
    cart = "p/code/x/cart.py"
    assert found("tools/a.py", name, {f"p/{path}": text}, cart) == cart
    assert found("tools/a.py", name, {f"p/{path}": "[[\0"}, cart) is None


def test_a_moved_python_package_is_a_member_of_its_parent():
    check("""
        #- setup.py
        setup(package_dir={"shop.cart": "lib"})
        #- lib/__init__.py
        from .sums import total
        #- lib/sums.py
        def total(): ...
        #   ^^^^^
        #- app.py
        from shop import cart
        cart.to$0tal()
    """)


@pytest.mark.parametrize("few_files", [0, 500])
def test_a_java_file_is_in_the_package_that_it_names(monkeypatch, few_files):
    monkeypatch.setattr(java, "_FEW_FILES", few_files)
    check("""
        #- all/Audit.java
        package shop.audit;
        #- all/Cart.java
        /* package old; */ package shop.cart;
        public class Cart {}
        //           ^^^^
        #- shop/cart/Cart.java
        package copy.shop.cart;
        public class Cart {}
        #- shop/Main.java
        package shop;
        import shop.cart.*;
        class Main { Ca$0rt cart; }
    """)


def test_another_language_declares_any_name_in_any_file_of_a_package():
    files = {
        "a/Sums.kt": '@file:JvmName("S")\npackage shop.`in`\nfun total() {}',
        "a/Other.kt": "package shop.out\nfun total() {}",
    }
    packages = modules_of("Main.java", files)
    assert packages.declaring(packages.find("Main.java", "shop.in"), "total") == ["a/Sums.kt"]


def test_go_leaves_out_a_file_that_starts_with_an_underscore():
    check("""
        #- _old.go
        package main
        func build() {}
        #- new.go
        package main
        func build() {}
        //   ^^^^^
        #- main.go
        package main
        func main() { bu$0ild() }
    """)
