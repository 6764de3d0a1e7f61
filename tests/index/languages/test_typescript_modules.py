import pytest

from tests.index.checks import check


def test_follows_renamed_reexports():
    check("""
        #- src/cart.ts
        export function total() {}
        //              ^^^^^
        #- src/index.ts
        export { total as sum } from "./cart.js";
        #- src/all.ts
        export * from ".";
        #- app.ts
        import * as shop from "./src/all";
        shop.s$0um();
    """)


def test_a_default_export_takes_any_name():
    check("""
        #- cart.js
        export default class Cart {}
        //                   ^^^^
        #- app.jsx
        import Basket from "./cart";
        <Bas$0ket />;
    """)


def test_what_is_not_exported_is_not_imported():
    check("""
        #- cart.ts
        function total() {}
        export {};
        #- app.ts
        import { total } from "./cart";
        to$0tal();
    """)


def test_tsconfig_paths_with_comments_and_extends():
    check("""
        #- base.json
        { "compilerOptions": { /* a */ "paths": { "@/*": ["./web/src/*"], }, } }
        #- web/tsconfig.json
        { "extends": "../base" } // b
        #- web/src/cart.ts
        export const total = () => 1;
        //           ^^^^^
        #- web/app.ts
        import { total } from "@/cart";
        to$0tal();
    """)


def test_a_workspace_package_leads_to_its_source():
    check("""
        #- cart/package.json
        { "name": "@shop/cart", "exports": { "./*": { "import": "./dist/*.js" } } }
        #- cart/dist/sums.js
        export function total() {}
        #- cart/src/sums.ts
        export function total() {}
        //              ^^^^^
        #- app/main.ts
        import { total } from "@shop/cart/sums";
        to$0tal();
    """)


def test_malformed_manifests_are_ignored():
    check("""
        #- package.json
        { "name": [], "imports": 3, "exports": [null]
        #- tsconfig.json
        { "extends": "./tsconfig", "compilerOptions": { "paths": { "*": 1 }, "baseUrl": {} } }
        #- app.ts
        import { total } from "cart";
        to$0tal();
    """)


def test_commonjs_exports_object():
    check("""
        #- cart.js
        function total() {}
        //       ^^^^^
        module.exports = { total };
        #- app.js
        const { total: sum } = require("./cart");
        s$0um();
    """)


def test_commonjs_named_export():
    check("""
        #- cart.js
        exports.total = function () {};
        //      ^^^^^
        #- app.js
        require("./cart").to$0tal();
    """)


def test_commonjs_constructor_with_a_prototype():
    check("""
        #- cart.js
        module.exports = Cart;
        function Cart() {}
        Cart.prototype.add = function () {};
        //             ^^^
        #- app.js
        var Basket = require("./cart");
        new Basket().a$0dd();
    """)


def test_members_added_to_an_exported_object():
    check("""
        #- app.js
        var app = exports = module.exports = {};
        app.use = function () {};
        //  ^^^
        app.start = function () { this.u$0se(); };
    """)


def test_a_dynamic_import():
    check("""
        #- cart.ts
        export function total() {}
        //              ^^^^^
        #- app.ts
        (await import("./cart")).to$0tal();
    """)


def test_an_ambient_global():
    check("""
        #- globals.d.ts
        declare function track(): void;
        //               ^^^^^
        #- app.ts
        tr$0ack();
    """)


@pytest.mark.parametrize(
    "loader", ['import("./page")', 'import("./all").then((m) => ({ default: m.Page }))']
)
def test_a_component_that_is_loaded_lazily(loader):
    check(f"""
        #- page.tsx
        export default function Page() {{}}
        //                      ^^^^
        #- all.ts
        export {{ default as Page }} from "./page";
        #- app.tsx
        const Later = React.lazy(() => {loader});
        <La$0ter />;
    """)


def test_exports_that_are_spread_from_another_module():
    check("""
        #- hash.js
        exports.hash = function () {};
        //      ^^^^
        #- index.js
        module.exports = { ...require("./hash") };
        #- app.js
        const { hash } = require("./index");
        ha$0sh();
    """)


@pytest.mark.parametrize("header", ["// @flow", ""])
def test_flow_types(header):
    check(f"""
        #- a.js
        {header}
        class Job {{ run() {{}} }}
        //          ^^^
        opaque type Task = {{| +job: ?Job, note?: ?string |}};
        function start<-T>(task: ?Task, more: {{ id: T, ... }}) {{ task.job.r$0un(); }}
    """)
