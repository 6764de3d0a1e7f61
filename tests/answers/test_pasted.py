from functools import partial

from inline_snapshot import snapshot

from outrider.answers.trace import frames
from tests.answers.checks import ask, titles

TILL = '''
    #- src/till/pay.py
    DECLINED = """\\
    The bank declined card %s today.
    """


    def charge(card, tries):
        """Charge the card once more."""
        if tries > 3:
            raise Refused(f"Can't charge {card} after {tries} tries")
        log(DECLINED, card)


    def checkout(card):
        charge(card, 4)
    #- route.go
    package web

    func add(path string) {
        panic("a handler is already set for path '" + path + "'")
    }
    #- web/cart.ts
    export function total(id: string) {
      throw new Error(`No cart found with id "${id}"`);
    }
    #- web/Main.java
    class Main {
      void run() {
        fail("Unknown option: %s");
      }
    }
    #- tests/test_pay.py
    def test_charge():
        assert error == "Can't charge 12 after 4 tries"
'''


async def test_a_trace_of_another_version_with_its_message(index_of):
    trace = """Traceback (most recent call last):
      File "/srv/app/pay.py", line 2, in main
        checkout(card)
      File "C:\\venv\\Lib\\site-packages\\till\\pay.py", line 14, in checkout
        charge(card, 4)
      File "C:\\venv\\Lib\\site-packages\\till\\pay.py", line 77, in charge
        raise Refused(f"Can't charge {card} after {tries} tries")
    Refused: Can't charge 4242 after 4 tries"""
    assert await ask(index_of(TILL), trace) == snapshot('''\
## Where the message is written
**`charge`** `src/till/pay.py:9`

```py
 6  def charge(card, tries):
 7      """Charge the card once more."""
 8      if tries > 3:
 9          raise Refused(f"Can't charge {card} after {tries} tries")
10      log(DECLINED, card)
```

**Called by**

- `checkout` `src/till/pay.py:14`: `charge(card, 4)`

## The trace, innermost first
1. `charge` `src/till/pay.py:9`: `raise Refused(f"Can't charge {card} after {tries} tries")` (line 77 in the version that ran)
2. `checkout` `src/till/pay.py:14`: `charge(card, 4)`

## Other matches
- `DECLINED` `src/till/pay.py:1`: `DECLINED = """\\`
- `test_charge` `tests/test_pay.py:1`: `def test_charge():`
- `Main` `web/Main.java:1`: `class Main {`
- `Main.run` `web/Main.java:2`: `void run() {`
- `route.go` `route.go:1`: `package web`
''')


async def test_a_message_is_found_by_its_fixed_words(index_of):
    index = index_of(TILL)
    for message, place in {
        "panic: a handler is already set for path '/users'": "`route.go:4`",
        'why do I get No cart found with id "7"?': "`web/cart.ts:2`",
        "where does 'unknown option' come from?": "`web/Main.java:3`",
        "The bank declined card 4242 today.": "`charge` `src/till/pay.py:10`",
    }.items():
        assert place in await ask(index, message, first=1)


async def test_a_question_in_the_words_of_the_code_is_no_message(index_of):
    index = index_of(TILL)
    for question in [
        "charge the card once more",
        "how is a cart found?",
        "why can't charge run after two tries?",
    ]:
        assert "Where the message is written" not in await titles(index, question)


async def test_frames_as_each_language_prints_them(index_of):
    index = index_of(TILL)
    for trace, expected in {
        "web.add(0x1)\n\t/go/pkg/mod/web@v1.2/route.go:4 +0x5c": ["route.go:4"],
        "web.add.func1(0x1)\n\t/go/pkg/mod/web@v1.2/route.go:4 +0x5c": ["route.go:4"],
        "http.serve(0x1)\n\t/usr/lib/go/http/route.go:4 +0x5c": [],
        "Error\n    at total (/app/web/cart.ts:2:9)\n    at x (node:fs:1:1)": ["web/cart.ts:2"],
        "\tat shop.Main.run(Main.java:30)": ["web/Main.java:2"],
        "web\\cart.ts(2,9): error TS2304": ["web/cart.ts:2"],
        "what does pay.py:9 do?": ["src/till/pay.py:9"],
        "Explain src/till/pay.py:13-14": [],
        "what does pay.py:900 do?": [],
    }.items():
        found = await index.query(partial(frames, trace=trace))
        assert [f"{at.span.path}:{at.span.line}" for at in found] == expected
