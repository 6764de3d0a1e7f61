from contextlib import closing

from inline_snapshot import snapshot

from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.reports.briefing import prime
from outrider.workspace.files import Workspace
from tests.answers.checks import ask, tool
from tests.trees import write_tree


async def test_a_python_project(index_of):
    index = index_of("""
        #- README.md
        # Shop
        [![a badge](b.svg)](c)

        Sells things
        (and buys some).
        #- pyproject.toml
        [project.scripts]
        shop = "shop.web.app:main"
        [tool.other]
        width = 1
        #- src/shop/__init__.py
        #- src/shop/web/app.py
        from shop.data import rows
        if __name__ == "__main__": ...
        #- src/shop/web/json.py
        from ..data.rows import load
        #- src/shop/data/rows.py
        import json
        def load(): ...
        #- tests/test_app.py
        import shop.web
    """)
    assert await ask(index, "What is this project?") == snapshot("""\
## What it says of itself
- `README.md:4`: `Sells things`
- `README.md:5`: `(and buys some).`

## Entry points
- declared at `pyproject.toml:2`: `shop = "shop.web.app:main"`
- program at `src/shop/web/app.py:2`: `if __name__ == "__main__": ...`

## Parts
Largest first. A number in brackets counts the files that import from there.

- `src/shop/web/`: 2 files, 3 lines (`app.py`, `json.py`). Imports `data/` (2).
- `src/shop/data/`: 1 file, 2 lines (`rows.py`). Imported by 1 part.
- `src/shop/`: 1 file, 1 line (`__init__.py`).

Besides: 1 documentation file, 1 test file.
""")
    assert "## Entry points" in await prime(index, "Give me an overview of the codebase", Shown())


async def test_packages_of_other_languages(index_of):
    index = index_of("""
        #- api/go.mod
        module example.com/api
        #- api/cmd/main.go
        package main
        import (
            "text/template"
            "example.com/api/store"
        )
        func main() {}
        #- api/store/store.go
        package store
        #- api/text/text.go
        package text
        #- ui/package.json
        {
          "name": "@shop/ui",
          "bin": {
            "ui": "cli.js"
          }
        }
        #- ui/index.ts
        export const button = 1;
        #- site/page.ts
        import { button } from "@shop/ui";
    """)
    assert await tool(index, "overview", "") == snapshot("""\
## Entry points
ui/package.json:4 [declared] "ui": "cli.js"
api/cmd/main.go:6 [program] func main() {}
ui/index.ts:1 [library] export const button = 1;

## Parts
Largest first. A number in brackets counts the files that import from there.
- api/cmd/: 1 file, 6 lines (main.go). Imports store/ (1).
- api/store/: 1 file, 1 line (store.go). Imported by 1 part.
- api/text/: 1 file, 1 line (text.go).
- site/: 1 file, 1 line (page.ts). Imports ui/ (1).
- ui/: 1 file, 1 line (index.ts). Imported by 1 part.\
""")


async def test_an_empty_folder(index_of):
    assert (await tool(index_of({}), "overview", "")).startswith("Nothing in this workspace")


async def test_with_no_entry_point_the_most_used_types_stand_in(index_of):
    index = index_of("""
        #- org/shop/Cart.java
        package org.shop; public class Cart {}
        #- org/shop/web/Page.java
        import org.shop.Cart;
        class Page {}
    """)
    assert await ask(index, "What is this project?") == snapshot("""\
## Entry points
- most used type at `org/shop/Cart.java:1`: `package org.shop; public class Cart {}`

## Parts
Largest first. A number in brackets counts the files that import from there.

- `org/shop/web/`: 1 file, 2 lines (`Page.java`). Imports `shop/` (1).
- `org/shop/`: 1 file, 1 line (`Cart.java`). Imported by 1 part.
""")


async def test_a_part_says_what_it_is_for(index_of):
    index = index_of("""
        #- src/lib.rs
        pub mod tree;
        #- src/tree/mod.rs
        /*!
        Defines the syntax tree.
        */
    """)
    assert await ask(index, "What is this project?") == snapshot("""\
## Entry points
- library at `src/lib.rs:1`: `pub mod tree;`

## Parts
Largest first. A number in brackets counts the files that import from there.

- `src/tree/`: 1 file, 3 lines (`mod.rs`). Imported by 1 part. (`src/tree/mod.rs:2`: `Defines the syntax tree.`)
- `src/`: 1 file, 1 line (`lib.rs`). Imports `tree/` (1).
""")


async def test_a_pointer_to_elsewhere_gives_way_to_the_description(index_of):
    index = index_of({"README.md": "**See our [news](news.md) page**\n\nIt sells things.\n"})
    said = await ask(index, "What is this project?", first=1)
    assert "It sells things." in said and "news" not in said


async def test_neither_fundraising_nor_a_computed_description_introduces_it(index_of):
    index = index_of("""
        #- README.md
        Please sponsor our work.

        About time you did.
        ## What is Shop?
        It sells things.
        #- setup.py
        setup(
            description=meta["doc"],
        )
    """)
    said = await ask(index, "What is this project?", first=1)
    assert said.split("\n\n")[0].strip() == snapshot("""\
## What it says of itself
- `README.md:5`: `It sells things.`\
""")


async def test_the_project_can_be_asked_about_by_its_folders_name(tmp_path):
    root = write_tree(
        tmp_path / "till-1.2", {"README.md": "# Till\n\nIt rings up sales.\n", "a.py": "x = 1\n"}
    )
    with closing(Index(Workspace([root]))) as index:
        assert await prime(index, "what is till?", Shown()) == await prime(
            index, "overview", Shown()
        )


async def test_manifests_are_read_as_the_data_that_they_are(index_of):
    index = index_of("""
        #- pyproject.toml
        [project]
        scripts.shop = "shop:main"
        [tool.other]
        description = "Not the project's"
        #- package.json
        { "config": { "main": "no.js" },
          "scripts": { "start": "node web.js" } }
        #- broken/Cargo.toml
        [[bin
    """)
    assert await ask(index, "overview") == snapshot("""\
## Entry points
- declared at `package.json:2`: `"scripts": { "start": "node web.js" } }`
- declared at `pyproject.toml:2`: `scripts.shop = "shop:main"`
""")
