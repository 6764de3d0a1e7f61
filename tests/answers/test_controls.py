"""From a question about a control, by its label or a description, to the request behind it."""

import pytest
from inline_snapshot import snapshot

from outrider.answers.intent import Press
from tests.answers.checks import ask, intent, titles

NOTES = """
    #- web.py
    from flask import Flask
    app = Flask(__name__)
    @app.delete("/notes/<id>")
    def remove_note(id): ...
    @app.post("/notes/<id>/share")
    def share_note(id): ...
    @app.post("/cache/clear")
    def clear_cache(): ...
    @app.post("/filters/clear")
    def clear_filters(): ...
    @app.post("/mail/test")
    def try_mail(): ...
    @app.post("/hooks/test")
    def try_hook(): ...
    #- templates/notes.html
    <i class="bin" hx-delete="/notes/{{ id }}"></i>
    <button hx-post="/notes/{{ id }}/share">Share</button>
    <button hx-post="/filters/clear">Clear</button>
    #- templates/mail.html
    <button hx-post="/mail/test">Test</button>
    #- templates/hooks.html
    <button hx-post="/hooks/test">Test</button>
"""


@pytest.fixture
def index(index_of):
    return index_of(NOTES)


async def test_a_description_gets_requests_as_a_guess(index):
    told = await ask(index, "what does the trash icon beside a note call?", first=1)
    assert told == snapshot("""\
## A guess
These requests were picked for sharing words with the question, and not by a label.

**It may send `DELETE /notes/{id}`**

1. Sent at `templates/notes.html:1`: `<i class="bin" hx-delete="/notes/{{ id }}"></i>`
2. Declared at `web.py:3`: `@app.delete("/notes/<id>")`
3. Handled at `web.py:4`: `def remove_note(id): ...`
""")


async def test_a_label_with_no_request_behind_it_gets_a_guess(index_of):
    index = index_of(NOTES + "    #- templates/admin.html\n    <button>Clear Cache</button>\n")
    told = await ask(index, "Clear Cache button: what does it call?", first=2)
    assert told == snapshot("""\
## “Clear Cache”
- Shown at `templates/admin.html:1`: `<button>Clear Cache</button>`

No request to a known route was found behind it. GraphQL, tRPC, XAML's commands, a form that a script submits and unknown clients are not followed.

## A guess
These requests were picked for sharing words with the question, and not by a label.

**It may send `POST /cache/clear`**

1. Declared at `web.py:7`: `@app.post("/cache/clear")`
2. Handled at `web.py:8`: `def clear_cache(): ...`
""")


async def test_a_part_of_a_label_is_not_taken_for_it(index):
    asked = await intent(index, "which endpoint is behind the Clear Cache button?")
    assert asked.controls == ()


async def test_a_label_needs_no_word_for_a_control(index_of):
    index = index_of(NOTES.replace(">Share<", ">Share note<"))
    assert (await titles(index, "what does Share note call?"))[0] == "“Share note”"


async def test_a_request_that_fits_far_better_goes_before_a_label(index):
    found = await titles(index, "which route is behind the clear button for the cache?")
    assert found[:2] == ["A guess", "Labelled “clear”"]


@pytest.mark.parametrize("place", ["mail", "hooks"])
async def test_the_other_words_choose_among_controls_with_one_label(index, place):
    told = await ask(index, f"I hit Test on the {place} page. Which view gets that?", first=2)
    first, others = told.split("## Others with that label")
    assert f"POST /{place}/test" in first
    assert place not in others


@pytest.mark.parametrize(
    "question",
    [
        "how long do share links last?",
        "where do we reject expired share links?",
        "what stops people from submitting a test twice?",
        "what does `clear_cache` call when the button is pressed?",
    ],
)
async def test_a_word_that_is_also_a_label_does_not_make_a_question_about_it(index, question):
    assert not isinstance(await intent(index, question), Press)


async def test_a_button_opens_a_dialog_that_emits_on_a_socket(index_of):
    tree = """
    #- server.js
    const io = require("socket.io")();
    io.on("connection", (socket) => {
      socket.on("muteRoom", (id) => {});
    });
    #- Room.vue
    <template>
      <button :disabled="busy" @click="ask">Mute</button>
      <Confirm ref="sure" @yes="mute" />
    </template>
    <script>
    export default {
      methods: {
        busy() { socket.emit("muteRoom", 0); },
        ask() { this.$refs.sure.show(); },
        mute() { socket.emit("muteRoom", 1); },
      },
    };
    </script>
    """
    assert await ask(index_of(tree), "what does the Mute button call?", first=1) == snapshot("""\
## “Mute”
- Shown at `Room.vue:2`: `<button :disabled="busy" @click="ask">Mute</button>`

**It may send `muteRoom`**

1. `methods.ask` `Room.vue:9`: `ask() { this.$refs.sure.show(); },`
2. `Room` `Room.vue:3`: `<Confirm ref="sure" @yes="mute" />`
3. Sent at `Room.vue:10`: `mute() { socket.emit("muteRoom", 1); },`
4. Handled at `server.js:3`: `socket.on("muteRoom", (id) => {});`
""")


@pytest.mark.parametrize(
    "question",
    ["where does Share in the notes list post to", "Share on that page goes where in the backend"],
)
async def test_a_label_needs_no_word_for_its_control(index, question):
    assert "It sends `POST /notes/{id}/share`" in await ask(index, question)


@pytest.mark.parametrize("label", ['"Pause tracking"', "Pause tracking"])
async def test_a_label_that_nothing_has_is_said_first(index_of, label):
    told = await ask(index_of(NOTES), f"which endpoint does the {label} button call?", first=1)
    assert "None was found that reads “Pause tracking”" in told


async def test_a_button_that_only_closes_does_not_send_its_form(index_of):
    form = """
    #- web/Share.tsx
    export function Share({ onClose }) {
      const submit = () => fetch("/cache/clear", { method: "POST" })
      return (
        <Form onSubmit={submit}>
          <Button isDisabled={submit.isPending} onPress={onClose}>Cancel</Button>
        </Form>
      )
    }
    """
    told = await ask(index_of(NOTES + form), "what does the Cancel button call?", first=1)
    assert "No request to a known route was found" in told


async def test_a_file_that_is_named_picks_its_control_among_many_strings(index_of):
    index = index_of(
        NOTES
        + "    #- keys.js\n"
        + "    keys.push(['Share'])\n" * 50
        + "    #- views/NoteCard.vue\n    <template><button>Share</button></template>\n"
    )
    told = await ask(index, 'what does the "Share" button in NoteCard do?', first=1)
    assert "Shown at `views/NoteCard.vue:1`" in told
