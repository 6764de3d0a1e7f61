import re

from inline_snapshot import snapshot

from outrider.base.requests import Attachment
from outrider.citations.check import check
from outrider.citations.shown import Shown
from outrider.reports.briefing import PRIMING_CHARACTERS, prime


async def test_a_prompt_that_names_a_symbol(index):
    assert await prime(index, "Who calls DiskStore.save?", shown := Shown()) == snapshot('''\
## Source
DiskStore.save `shop/store.py:11-13`
11  def save(self, order):
12      """Write an order out."""
13      return open(encode(order))

## Callers
Calls of DiskStore.save (shop/store.py:11): 3 confirmed, 1 possible, 1 of that name excluded.
Confirmed:
shop/orders.py:5 [in place] DiskStore().save(order)
shop/orders.py:10 [in copy] store.save(order) (through Store.save)
tests/test_store.py:5 [in test_save] DiskStore().save(1)
Possible (what the name means there is unknown):
shop/orders.py:11 [in copy] other.save(order)
The name is on 8 lines, declarations included: 5 confirmed, 1 possible, 0 mentions, 2 excluded.

place `shop/orders.py:4-6`
4  def place(order):
5      DiskStore().save(order)
6      Cache().save(order)

## Other matches
shop/store.py:11 [method DiskStore.save, to 13] def save(self, order):
shop/store.py:6 [method Store.save, to 7] def save(self, order):
shop/store.py:17 [method Cache.save, to 17] def save(self, order): ...
tests/test_store.py:4 [function test_save, to 5] def test_save():

Store.save `shop/store.py:6-7`
6  def save(self, order):
7      raise NotImplementedError\
''')
    assert shown.text_of("shop/store.py", 11, 13)


async def test_nothing_known(index):
    assert await prime(index, "zebra", shown := Shown()) == ""
    assert not shown


async def test_it_keeps_to_its_room_and_records_only_what_it_gives(index_of):
    index = index_of({"wide.py": "def wide():\n" + f"    print('{'w' * 380}')\n" * 20})
    text = await prime(index, "wide", shown := Shown())
    assert "def wide" in text
    assert len(text) <= PRIMING_CHARACTERS
    recorded = [line for line in range(2, 22) if shown.text_of("wide.py", line, line)]
    assert len(recorded) == text.count("print(")


async def test_each_part_of_a_question_gets_its_own_match(index_of):
    noise = {f"tax{n}.py": f"def sales_tax_rate_{n}(region):\n    return {n}\n" for n in range(12)}
    index = index_of(noise | {"mail.py": "def send_receipt(to):\n    return smtp(to)\n"})
    question = "What sets the sales tax rate of a region, and how do we send a receipt?"
    assert "return smtp(to)" in await prime(index, question, Shown())


async def test_each_stretch_of_a_long_function_can_be_cited_as_it_is_labelled(index_of):
    steps = [f"    {'refund' if n in (9, 30) else 'step'}({n})\n\n" for n in range(40)]
    index = index_of({"long.py": "def settle():\n" + "".join(steps)})
    text = await prime(index, "When does settle refund?", shown := Shown())
    citations = check(" ".join(re.findall("`.+?`", text)), shown, index.workspace).citations
    assert len(citations) > 1
    assert all(citation.verified for citation in citations)


async def test_an_attachment_is_what_the_model_is_told_of(index, root):
    picked = Attachment(root / "shop/store.py", (17, 17), "Cache.save", "symbol")
    told = await prime(index, "Who calls @save?", Shown(), [picked])
    assert "Calls of Cache.save" in told
    assert "DiskStore" not in told
    told = await prime(index, "What does this file do?", Shown(), [Attachment(picked.file, None)])
    assert "class DiskStore(Store):" in told
