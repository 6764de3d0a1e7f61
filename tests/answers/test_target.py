import pytest
from inline_snapshot import snapshot

from outrider.answers.target import find as find_in
from outrider.base.errors import OutriderError
from outrider.base.requests import Cursor
from tests.answers.checks import explore, find, tool


async def test_each_way_to_name_a_symbol(index):
    expected = {
        "DiskStore.save": "DiskStore.save",
        " `DiskStore.save()` ": "DiskStore.save",
        "DiskStore::save": "DiskStore.save",
        "DiskStore->save": "DiskStore.save",
        r"shop\DiskStore::$limit": "Store.limit",
        "shop.store.Cache.save": "Cache.save",
        "shop.store:Cache.save": "Cache.save",
        "store.py:Cache.save": "Cache.save",
        "Cache.save(order=a.b)": "Cache.save",
        "example.com/shop.(*Cache).save": "Cache.save",
        "crate::store::Cache::<T>::save": "Cache.save",
        "Cache.prototype.save": "Cache.save",
        "new Cache<Map<K, V>>()": "Cache",
        "@logged": "logged",
        "logged!": "logged",
        "shop.Cache.save": "Cache.save",
        "DiskStore.limit": "Store.limit",
        "shop/store.py:Cache.save": "Cache.save",
        "shop/store.py:4": "Store.limit",
        "store.py:13": "DiskStore.save",
        "shop/orders.py:6:save": "Cache.save",
        "shop/orders.py:1": "orders.py",
        "shop/orders.py": "orders.py",
        "shop.orders": "orders.py",
    }
    assert {name: (await find(index, name)).qualified for name in expected} == expected


async def test_places_as_other_tools_and_systems_write_them(index, root):
    for place in [
        r"shop\store.py:13",
        r".\shop\store.py:DiskStore.save",
        r"C:\work\shop\store.py:13",
        r"C:\work\shop\store.py:DiskStore.save",
        "c:/work/shop/store.py:13:9",
        f"{root}/shop/store.py:13",
        "/venv/site-packages/shop/store.py:13",
        "./store.py:13:",
        "shop/store.py:13:9:",
        "shop/store.py#L12-L13",
        "shop/store.py(13,9)",
        'File "shop/store.py", line 13, in save',
    ]:
        assert (await find(index, place)).qualified == "DiskStore.save", place


async def test_a_folder_and_a_file_from_elsewhere(index_of):
    index = index_of(
        {"a/b/__init__.py": "", "a/b/c.py": "", "d/e.go": "", "d/f.go": "", "g.py": ""}
    )
    assert (await find(index, "a/b/")).path == "a/b/__init__.py"
    with pytest.raises(OutriderError, match="d could be any of 2 files"):
        await find(index, "d/")
    with pytest.raises(OutriderError, match="outside the workspace"):
        await find(index, "/elsewhere/g.py:1")


async def test_a_type_wins_over_methods_of_its_name(index_of):
    source = "package a\ntype Render interface { Render() }\ntype T int\nfunc (T) Render() {}\n"
    assert (await find(index_of({"a.go": source}), "Render")).kind == "interface"


async def test_the_projects_own_wins_over_a_namesake_in_tests(index):
    assert (await find(index, "encode")).path == "shop/store.py"


async def test_overloads_are_one_symbol(index_of):
    overloads = "function f(a: 1): 1;\nfunction f(a: 2): 2;\nfunction f(a) {\n  return a;\n}\n"
    assert (await find(index_of({"f.ts": overloads}), "f")).last_line == 5


async def test_candidates_can_be_pasted_back(index):
    with pytest.raises(OutriderError) as error:
        await find(index, "save")
    assert str(error.value) == snapshot("""\
save could be any of 3 symbols. Give one of these places:
  shop/store.py:6  method Store.save
  shop/store.py:11  method DiskStore.save
  shop/store.py:17  method Cache.save\
""")
    for row in str(error.value).splitlines()[1:]:
        place, _, name = row.split()
        assert (await find(index, place)).qualified == name


async def test_what_cannot_be_found(index):
    messages = []
    names = ["DiskStore.svae", "zebra", "", "shop/store.py:Cahce", "shop/store.py:99"]
    for name in [*names, "shop/store.py:1:save", "../other.py:1", ".env:1", "shop/gone.py"]:
        with pytest.raises(OutriderError) as error:
            await find(index, name)
        messages.append(str(error.value))
    assert "\n".join(messages) == snapshot("""\
No symbol named DiskStore.svae was found in this workspace. Did you mean one of these?
  shop/store.py:11  method DiskStore.save
  shop/store.py:10  class DiskStore
  shop/store.py:6  method Store.save
No symbol named zebra was found in this workspace. It may belong to a dependency, or to a language that is not parsed.
Give a name such as Class.method, or a place as path:line, in 1 to 1,000 characters.
No symbol named Cahce was found in shop/store.py. Did you mean one of these?
  shop/store.py:16  class Cache
shop/store.py has no line 99. Give 1 to 21.
save is not written on line 1 of shop/store.py. Check the line.
Cannot read ../other.py: it is outside the workspace.
Cannot read .env: files like it hold secrets, and are never read.
Cannot read shop/gone.py: no such file in the workspace.\
""")


async def test_the_cursor(index, root):
    async def at(line, column):
        return (await find(index, Cursor(root / "shop/orders.py", line, column))).qualified

    assert await at(5, 17) == "DiskStore.save"
    assert await at(4, 5) == "place"
    assert await at(5, 0) == "place"
    assert await at(4, 1) == "place"
    assert await at(5, 23) == "place.order"
    with pytest.raises(OutriderError, match="save could be any of 3 symbols"):
        await at(11, 11)


async def test_a_member_of_a_variable(index_of):
    index = index_of("""
        #- a.ts
        class Other { send() {} }
        function f(bus: Other) { bus.send() }
        #- b.ts
        class Bus { send() {} }
        export const bus = new Bus();
        bus.send();
    """)
    assert (await find(index, "bus.send")).qualified == "Bus.send"
    with pytest.raises(OutriderError, match="No symbol named"):
        await find(index, "bus.stop")


async def test_a_name_that_is_written_but_not_declared(index_of):
    index = index_of({"a.py": "run(conf.pool_size)\n", "a.toml": "pool_size = 1\n"})
    with pytest.raises(OutriderError, match=r"written on 2 lines: see a\.py:1, a\.toml:1\."):
        await find(index, "pool_size")


async def test_the_projects_name_may_come_first(index, root):
    assert (await find(index, f"{root.name}::Cache::save")).qualified == "Cache.save"


async def test_but_not_when_a_package_has_that_name(index_of, root):
    index = index_of({f"{root.name}/signals.py": "", "app.py": "def signals(): ...\n"})
    assert (await find(index, f"{root.name}.signals")).kind == "module"


async def test_a_name_from_outside_is_not_taken_for_the_code_around_it(index_of, root):
    source = "import json\ndef load(): ...\ndef main(x):\n    json.load(open(x))  # later\n    x.tidy()\n"
    index = index_of({"a.py": source})
    for target in ["a.py:4:load", "a.py:4:open", "a.py:5:tidy", Cursor(root / "a.py", 4, 10)]:
        with pytest.raises(OutriderError, match="is not declared in this workspace"):
            await find(index, target)
    with pytest.raises(OutriderError, match="No symbol named later"):
        await find(index, "a.py:4:later")
    assert (await find(index, Cursor(root / "a.py", 4, 28))).name == "main"


async def test_a_use_that_only_its_name_ties_to_a_symbol_is_marked_as_a_guess(index_of):
    source = "class A:\n    def merge(self): ...\ndef f(frame, a: A):\n    frame.merge()\n    a.merge()\n"
    index = index_of({"a.py": source})
    reports = [await explore(index, f"a.py:{line}:merge", "definition") for line in (2, 4, 5)]
    assert ["A guess" in report for report in reports] == [False, True, False]


async def test_a_model_can_page_through_many_namesakes(index_of):
    index = index_of({f"m{n:02}.py": "def run(): ...\n" for n in range(60)})
    assert "m59.py:1" not in await tool(index, "callers", "run")
    assert "m59.py:1" in await tool(index, "callers", "run", skip=45)


async def test_a_bang_is_part_of_a_name_and_a_module_has_its_members(index_of):
    index = index_of({"a.rb": "module Store\n  def save; end\n  def save!; end\nend\n"})

    def look(files):
        members = files.members(find_in(files, "Store"))
        return find_in(files, "Store#save!").name, [member.name for member in members]

    assert await index.query(look) == ("save!", ["save", "save!"])
