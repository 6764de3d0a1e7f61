import json

import pytest

from outrider.index.languages import language_in
from outrider.index.queries import accounting, definitions, symbols
from outrider.index.resolve.resolver import Resolver
from outrider.index.storage.worker import extract
from tests.index.checks import ask, store_of

MONEY = {"money.ts": "export function round(n) {}\n"}
CLEANING = {"cleaning.py": "def tidy(rows): ...\n"}


def verdicts(files, name, path):
    """What is said of each line of a file about a symbol: the spelling of a use, or the doubt."""
    with store_of(files) as store:
        [symbol] = symbols.lookup(store, name)
        found = accounting.account(Resolver(store), symbols.entity_of(store, symbol))
    lines = files[path].encode().split(b"\n")
    told = [(at.span, at.kind) for at in found.mentions] + [
        (at.span, at.doubt or lines[at.span.line - 1][at.span.column : at.span.end_column].decode())
        for at in found.references
        if at.span.path == path
    ]
    return [(span.line, said) for span, said in sorted(told) if span.path == path]


def outline(path, text):
    with store_of({path: text}) as store:
        return [(s.name, s.first_line, s.last_line) for s in symbols.outline(store.file(path))]


VUE = """<template>
  <p title="é" :a="b > 1 && round(1)" @click="round">round {{ a < round(2) }}</p>
  <!-- {{ round(3) }} -->
  <li v-for="(round, i) in all">{{ round }}<br></li>
  <Row #cell="{ a: round }">{{ round }}</Row>
  <pre v-pre>{{ round(4) }}</pre>
  <a :[round]="1" @keyup="i++; round(5)" />
</template>
<script lang="ts">
import { round } from "./money"; export const scale: number = 1;
</script>
<script setup lang="ts" generic="T extends Array<string>">
function total() {
  return "round"; // round
}
</script>
<docs>{{ round(6) }}</docs>
"""


def test_vue_scripts_and_template_expressions():
    assert verdicts({**MONEY, "Cart.vue": VUE}, "round", "Cart.vue") == [
        *[(2, "round")] * 3,
        (3, "comment"),
        (6, "template"),
        *[(7, "round")] * 2,
        (10, "round"),
        (14, "string"),
        (17, "template"),
    ]
    assert outline("Cart.vue", VUE) == [("Cart", 1, 17), ("scale", 10, 10), ("total", 13, 15)]


@pytest.mark.parametrize(
    "options",
    [
        "methods: { save() {} }",
        "computed: { save() {} }",
        "setup() { const all = reactive({ save() {} }); return { ...toRefs(all) }; }",
        "setup() { function save() {} return { save }; }",
    ],
)
def test_vue_options_are_seen_by_the_template_and_by_this(options):
    page = f"""<template><a @click="save" /></template>
        <script>export default defineComponent({{ {options},
        mounted() {{ this.save(); }},
        watch: {{ id() {{ this.save(); }} }} }})</script>"""
    found = verdicts({"Page.vue": page}, "save", "Page.vue")
    assert [said for said in found if said[0] != 2] == [(1, "save"), (3, "save"), (4, "save")]


@pytest.mark.parametrize(("mixin", "said"), [("", "save"), ("wrap", "receiver")])
def test_a_mixins_method_is_not_ruled_out(mixin, said):
    page = """<template><a @click="save" /></template>
        <script>import saving from "./saving"; export default { mixins: [saving] }</script>"""
    files = {"saving.js": f"export default {mixin}({{ methods: {{ save() {{}} }} }})"}
    assert verdicts({**files, "Page.vue": page}, "save", "Page.vue") == [(1, said)]


BADGE = "components/shop/StockBadge.vue"
IMPORT = f'import Badge from "./{BADGE}";'


@pytest.mark.parametrize(
    ("tag", "script", "others"),
    [
        ("Badge", IMPORT, {}),
        ("badge", IMPORT, {}),
        ("in-stock", IMPORT + 'export default { components: { "in-stock": Badge } }', {}),
        (
            "late-one",
            f'export default {{ components: {{ LateOne: () => import("./{BADGE}") }} }}',
            {},
        ),
        ("app-badge", "", {"main.js": IMPORT + 'app.component("AppBadge", Badge)'}),
        ("shop-stock-badge", "", {"nuxt.config.ts": ""}),
        ("LazyShopStockBadge", "", {"nuxt.config.ts": ""}),
        (
            "stock-badge",
            "",
            {"package.json": '{"devDependencies": {"unplugin-vue-components": ""}}'},
        ),
    ],
)
def test_a_tag_is_a_use_of_its_component(tag, script, others):
    page = f"<script>{script}</script>\n<template><{tag} /></template>"
    found = verdicts({BADGE: "<template />", "App.vue": page, **others}, "StockBadge", "App.vue")
    assert found[-1] == (2, tag)


@pytest.mark.parametrize(
    ("path", "text", "attribute"),
    [
        ("Row.vue", "<script>export default { props: { rowSize: Number } }</script>", "row-size"),
        ("Row.vue", '<script setup lang="ts">defineProps<{ rowSize: 1 }>()</script>', "rowSize"),
        ("Row.svelte", "<script>export let rowSize = 1</script>", "rowSize"),
        ("Row.svelte", "<script>let { rowSize = 1 } = $props()</script>", "rowSize"),
        ("Row.astro", "---\ninterface Props { rowSize: 1 }\n---", "rowSize"),
    ],
)
def test_an_attribute_is_a_use_of_its_prop(path, text, attribute):
    user, script = f"App.{path[4:]}", f'import Row from "./{path}"'
    head = f"---\n{script}\n---" if "astro" in path else f"<script>\n{script}\n</script>"
    tag = f'<Row {attribute.replace("w", "$0w")}="1" />'
    files = {path: text, user: f"{head}\n<template>{tag}</template>"}
    found = ask(accounting.references, files)
    assert [(at.span.line, at.doubt) for at in found if at.span.path == user] == [(4, None)]


def test_a_tag_that_nothing_ties_to_the_component_is_possible():
    files = {BADGE: "<template />", "App.vue": "<template><stock-badge /></template>"}
    assert verdicts(files, "StockBadge", "App.vue") == [(1, "undeclared")]


def test_nuxt_imports_composables_within_its_own_project():
    files = {"a/nuxt.config.ts": "", "a/composables/cart.ts": "export function useCart() {}"}
    files |= dict.fromkeys(["a/pages/index.vue", "b/App.vue"], "<script setup>useCart()</script>")
    assert verdicts(files, "useCart", "a/pages/index.vue") == [(1, "useCart")]
    assert verdicts(files, "useCart", "b/App.vue") == [(1, "undeclared")]


SVELTE = """<script context="module">import { round } from "./money";</script>
<script>$: twice = $round * 2;</script>
<p class="a {b ? "}" : round(1)}" on:click={round} use:round {round}>It's round</p>
{#each round(2) as [round], i (round)}
  {round}
{:else}
  {@html round(`${{ a: 1 }.a}`)}
{/each}
{#await load() then round}{round}{/await}
{#if a}{@const round = 1}{round}{/if}
{#snippet row(round)}{round}{/snippet}
<style>p { round: 1 }</style>
"""


def test_svelte_blocks_directives_and_stores():
    assert verdicts({**MONEY, "Cart.svelte": SVELTE}, "money.round", "Cart.svelte") == [
        (line, "round") for line in (1, 2, 3, 3, 3, 3, 4, 7)
    ] + [(12, "template")]
    assert outline("Cart.svelte", SVELTE) == [("Cart", 1, 12), ("twice", 2, 2), ("row", 11, 11)]


ASTRO = """---
import { round } from "./money";
---
<ul a={round(1)}>{all.map((one) => <li>It's round<br></li>
  <li {...round(2)}>{one && <b>{round(3)}</b>}</li>)}</ul>
{all.map((round) => (<>{round}</>))}
{a <b ? round(4) : 0}
<script>import { round } from "node:util"; round(5);</script>
"""


def test_astro_front_matter_and_markup_in_expressions():
    found = verdicts({**MONEY, "index.astro": ASTRO}, "round", "index.astro")
    assert found == [(line, "round") for line in (2, 4, 5, 5, 7)]


def notebook(*cells, kernel="python", split=True, indent=1):
    saved = [
        {
            "cell_type": kind,
            "outputs": [{"text": ["tidy(0)"], "data": {"source": ["tidy(0)"]}}] * (kind == "code"),
            "source": source.splitlines(keepends=True) if split else source,
        }
        for kind, source in cells
    ]
    metadata = {"language_info": {"name": kernel}}
    return json.dumps({"cells": saved, "metadata": metadata}, indent=indent)


CELLS = (
    ("markdown", "tidy(1)"),
    ("code", "%matplotlib inline\n!echo it's tidy(2)\nfrom cleaning import tidy"),
    ("code", "%%bash\ntidy(3)"),
    ("code", '%%time\nif "é😀\\n":\n\t!ls\n\ttidy(4)\nx = (1\n%tidy(5))\ntidy?'),
    ("code", "files = !ls\n%timeit -n 3 tidy(6)\ndef last():\n    pass  # tidy\n"),
)


@pytest.mark.parametrize("saved", [{}, {"split": False}, {"split": False, "indent": None}])
def test_only_a_notebooks_code_is_parsed(saved):
    text = notebook(*CELLS, **saved)
    with store_of({**CLEANING, "a.ipynb": text}) as store:
        [symbol] = symbols.lookup(store, "tidy")
        found = accounting.callers(Resolver(store), symbols.entity_of(store, symbol))
    lines = text.split("\n")
    calls = [lines[r.span.line - 1][r.span.column : r.span.end_column + 3] for r in found.confirmed]
    assert (calls, found.possible) == (["tidy(4)", "tidy(5)", "tidy(6)"], [])
    assert [name for name, *_ in outline("a.ipynb", text)] == ["x", "files", "last"]


def test_functions_that_share_a_line_keep_their_own_calls():
    cell = "def one():\n    two()\ndef two():\n    print()\ntwo()"
    with store_of({"a.ipynb": notebook(("code", cell), split=False, indent=None)}) as store:
        two = symbols.entity_of(store, *symbols.lookup(store, "two"))
        calls = accounting.callers(Resolver(store), two).confirmed
        assert [call.within and call.within.name for call in calls] == ["one", None]
        assert [call.name for call in definitions.callees(Resolver(store), two)] == ["print"]


@pytest.mark.parametrize("broken", ["x = f([1,", "'''open", "f(1,\nif", "ls -la\ncd .."])
def test_a_broken_cell_spoils_no_other(broken):
    text = notebook(("code", broken), ("code", "def later():\n    pass"))
    assert outline("a.ipynb", text)[-1][0] == "later"


def test_the_rest_of_a_notebook_is_mentions():
    found = verdicts({**CLEANING, "a.ipynb": notebook(*CELLS)}, "tidy", "a.ipynb")
    assert {said for _, said in found} == {"document", "data", "string", "comment", "tidy"}


def test_a_name_after_an_escape_is_found():
    text = notebook(("code", "from cleaning import *\ntidy(1)"), split=False).replace("tidy(0)", "")
    assert [said for _, said in verdicts({**CLEANING, "a.ipynb": text}, "tidy", "a.ipynb")] == [
        "tidy"
    ]


def test_a_notebook_is_in_its_kernels_language():
    deno = notebook(("code", 'import { round } from "./money.ts";'), kernel="typescript")
    assert verdicts({**MONEY, "a.ipynb": deno}, "round", "a.ipynb")[0][1] == "round"
    in_r = notebook(("code", "tidy(1)"), kernel="R")
    assert verdicts({**CLEANING, "a.ipynb": in_r}, "tidy", "a.ipynb")[-1][1] == "unparsed"


@pytest.mark.parametrize(
    ("line", "language"),
    [
        ("#!/usr/bin/python3.12 -u", "python"),
        ("#!/usr/bin/env -S uv run --script", "python"),
        ("#!/usr/bin/env -S npx tsx", "typescript"),
        ("#! /usr/bin/env node", "javascript"),
        ("#!/bin/sh", "bash"),
        ("///usr/bin/env jbang", "java"),
        ("#!/usr/bin/perl", None),
        ("python is needed", None),
    ],
)
def test_a_shebang_gives_the_language(line, language):
    found = language_in("bin/run", f"{line}\n")
    assert (found and found.name) == language


def test_a_script_is_parsed():
    script = "#!/usr/bin/env python3\nfrom cleaning import tidy\ntidy(1)  \n'''\ntidy(2)'''\n"
    found = verdicts({**CLEANING, "bin/run": script}, "tidy", "bin/run")
    assert found == [(2, "tidy"), (3, "tidy"), (5, "string")]


@pytest.mark.parametrize(
    ("language", "text"),
    [("vue", VUE), ("svelte", SVELTE), ("astro", ASTRO), ("python notebook", notebook(*CELLS))],
    ids=lambda value: value[:6],
)
def test_a_file_cut_anywhere_gives_facts(language, text):
    assert all(extract(language, text[:end].encode()).pack() for end in range(0, len(text), 29))
