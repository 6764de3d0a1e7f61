from outrider.index.wiring import labels, queries
from tests.index.wiring.checks import check, snapshot_of

API = """
    #- api.py
    from flask import Flask
    app = Flask(__name__)
    @app.get("/api/items/<id>")
    def show(id): ...
    @app.delete("/api/items/<id>")
    def remove(id): ...
"""


def chains(tree, text):
    with snapshot_of(API + tree) as snapshot:
        return [
            (
                request.wire.name,
                [f"{at.path}:{at.line}" for at in (*one.translated, *request.steps)],
            )
            for one in labels.controls(snapshot, text)
            for request in one.requests
        ]


def test_follows_wrappers_and_base_urls_but_not_to_other_hosts():
    check(
        API
        + """
    #- web.js
    import axios from "axios"
    const api = axios.create({ baseURL: "/api" })
    api.delete(`/items/${1}`)
    function send(method, path) { return fetch(`/api/${path}`, { method }) }
    send("GET", "items/2")
    fetch("https://example.org/api/items/3")
    client.request({ url: "/api/items/{id}", method: "DELETE" })
    unknown.get("/items/4")
    #- job.py
    import httpx
    httpx.Client(base_url="http://backend/api").get("/items/5")
    """,
        """
        GET /api/items/{id} -> show
          sends job.py:2
          sends web.js:5
          sends web.js:8?
        DELETE /api/items/{id} -> remove
          sends web.js:3
          sends web.js:7
        """,
    )


def test_reads_links_forms_and_names_in_templates():
    check(
        API
        + """
    #- templates/list.html
    <a href="/api/items/{{ item["id"] }}">Open</a>
    <a href="{{ url_for("show", id=1) }}">Open</a>
    <!-- <a href="/api/items/1"> -->
    <button hx-delete="/api/items/1">Drop</button>
    <form action="/api/items/1" method="post"><input name="_method" value="DELETE"></form>
    """,
        """
        GET /api/items/{id} -> show
          sends templates/list.html:1
          sends templates/list.html:2
        DELETE /api/items/{id} -> remove
          sends templates/list.html:4
          sends templates/list.html:5
        """,
    )


def test_a_path_after_a_helpers_url_is_only_a_guess():
    check(
        API
        + """
    #- templates/list.html
    <a href="{{ url_for('other.root') }}api/items/1">Open</a>
    <a href="{{ base }}api/items/1">Open</a>
    """,
        """
        GET /api/items/{id} -> show
          sends templates/list.html:2
          sends templates/list.html:1?
        DELETE /api/items/{id} -> remove
        """,
    )


def test_a_label_leads_through_a_translation_and_a_handler():
    tree = """
    #- locales/en.json
    {"item": {
      "drop": "Throw away"
    }}
    #- Item.jsx
    export function Item() {
      const drop = () => fetch("/api/items/1", { method: "DELETE" })
      return <div>
        <a href="/api/items/1">Open</a>
        <button onClick={drop}>{t("item.drop")}</button>
      </div>
    }
    """
    assert chains(tree, "throw away") == [
        ("DELETE /api/items/{id}", ["locales/en.json:2", "Item.jsx:5", "Item.jsx:2"])
    ]


def test_a_label_leads_to_the_script_that_selects_its_element():
    tree = """
    #- templates/item.html
    <button id="drop">Drop</button>
    #- item.js
    document.getElementById("drop").addEventListener("click", () => {
      fetch("/api/items/1", { method: "DELETE" })
    })
    """
    assert chains(tree, "Drop") == [("DELETE /api/items/{id}", ["item.js:1", "item.js:2"])]


def test_a_label_leads_through_an_emitted_event_to_a_server_that_is_elsewhere():
    tree = """
    #- Bar.vue
    <template><button @click="$emit('wipe')">Wipe</button></template>
    #- List.vue
    <template><Bar @wipe="wipe" /></template>
    <script setup>
    import Bar from "./Bar.vue"
    const wipe = () => fetch("/v2/lists", { method: "DELETE" })
    </script>
    """
    with snapshot_of(tree) as snapshot:
        [control] = labels.controls(snapshot, "wipe")[:1]
    assert [request.wire.name for request in control.requests] == ["DELETE /v2/lists"]


def test_a_responses_headers_and_a_neighbours_link_are_no_requests():
    tree = """
    #- job.py
    import requests
    requests.get("http://other/x").headers.get("api/items/1")
    #- templates/row.html
    <div><a href="/api/items/1">Open</a>
    <button>Archive</button></div>
    """
    assert chains(tree, "Archive") == []
    expected = "GET /api/items/{id} -> show\n  sends templates/row.html:1"
    check(API + tree, expected, name="GET /api/items/1")


def test_a_label_leads_through_a_descriptor_to_a_named_route():
    tree = """
    #- locale/de/LC_MESSAGES/django.po
    msgid "Open it"
    msgstr "Zeigen"
    #- templates/row.html
    <a href="{{ url_for('show', id=1) }}">{{ _("Open it") }}</a>
    #- lang/en.yml
    label:
      look-at: Look
    #- messages.ts
    export const labels = {
      lookAt: "label.look-at",
    }
    #- ui/Row.tsx
    export const Row = () => <a href="/api/items/1">{t(labels.lookAt)}</a>
    """
    route = "GET /api/items/{id}"
    po = "locale/de/LC_MESSAGES/django.po:2"
    assert chains(tree, "Zeigen") == [(route, [po, "templates/row.html:1"])]
    assert chains(tree, "Look") == [(route, ["lang/en.yml:2", "messages.ts:2", "ui/Row.tsx:1"])]


def test_a_key_may_be_an_id_and_its_catalogue_only_named_for_a_language():
    tree = """
    #- text/en-us.json
    {
      "item.drop": "Throw away"
    }
    #- Item.jsx
    const drop = () => fetch("/api/items/1", { method: "DELETE" })
    export const Item = () => <button onClick={drop}><Message id="item.drop" /></button>
    """
    assert chains(tree, "Throw away") == [
        ("DELETE /api/items/{id}", ["text/en-us.json:2", "Item.jsx:2", "Item.jsx:1"])
    ]


def test_the_end_of_a_key_counts_only_within_its_scope():
    tree = """
    #- locales/en.yml
    en:
      items:
        row:
          title: Look
    #- views/items/_row.html.erb
    <a href="/api/items/1"><%= t(".title") %></a>
    #- views/items/_head.html.erb
    <a href="/api/items/2"><%= t(".title") %></a>
    """
    assert chains(tree, "Look") == [
        ("GET /api/items/{id}", ["locales/en.yml:4", "views/items/_row.html.erb:1"])
    ]


def test_an_icons_name_and_another_languages_word_are_no_labels():
    tree = """
    #- locales/en.json
    {
      "present": "Gift"
    }
    #- locales/de.json
    {
      "poison": "Gift"
    }
    #- templates/row.html
    <a href="/api/items/1">{{ icon("gift") }} {{ t("poison") }}</a>
    """
    assert chains(tree, "Gift") == []


def test_a_label_may_be_in_a_helpers_block_or_among_its_arguments():
    tree = """
    #- config/routes.rb
    Rails.application.routes.draw do
      resources :notes, only: [:index, :destroy]
    end
    #- app/views/notes/_row.html.erb
    <%= button_to note_path(note), method: :delete do %>
      <span>Shred</span>
    <% end %>
    <span>Kept</span>
    <%= render Chip.new(
      href: notes_path,
      text: "Back"
    ) %>
    """
    row = "app/views/notes/_row.html.erb"
    assert chains(tree, "Shred") == [("DELETE /notes/{id}", [f"{row}:1"])]
    assert chains(tree, "Back") == [("GET /notes", [f"{row}:6"])]
    assert chains(tree, "Kept") == []


def test_a_button_leads_to_the_form_of_the_dialog_that_it_names():
    tree = """
    #- templates/item.html
    <button data-bs-toggle="modal" data-bs-target="#sure">Drop</button>
    #- templates/dialogs.html
    <div id="sure">
      <form hx-delete="/api/items/1"></form>
    </div>
    """
    steps = ["templates/dialogs.html:1", "templates/dialogs.html:2"]
    assert chains(tree, "Drop") == [("DELETE /api/items/{id}", steps)]


def test_a_member_of_an_unknown_object_is_followed_by_its_name_as_a_guess():
    tree = """
    #- calls.js
    export function dropItem() { return fetch("/api/items/1", { method: "DELETE" }) }
    export function get() { return fetch("/api/items/1") }
    #- Item.jsx
    export const Item = ({ backend, cache }) => <div>
      <button onClick={() => backend.dropItem()}>Drop</button>
      <button onClick={() => cache.get()}>Peek</button>
    </div>
    #- row.component.html
    <button (click)="form.get('name').reset()">Clear</button>
    """
    with snapshot_of(API + tree) as snapshot:
        [request] = labels.controls(snapshot, "Drop")[0].requests
    assert (request.wire.name, request.confirmed) == ("DELETE /api/items/{id}", False)
    assert chains(tree, "Peek") == chains(tree, "Clear") == []


def test_data_that_a_screen_has_loaded_is_no_request_of_its_button():
    tree = """
    #- Item.jsx
    function useItem() {
      return useQuery({ queryFn: () => fetch("/api/items/1") })
    }
    export function Item() {
      const { data } = useItem()
      return <button onClick={() => alert(data.name)}>Greet</button>
    }
    """
    assert chains(tree, "Greet") == []


def test_markup_in_a_scripts_string_names_its_handler():
    tree = """
    #- item.js
    export default {
      template: `<p> <a title="Drop" @click="drop(item)"></a></p>`,
      methods: {
        drop(item) {
          fetch("/api/items/1", { method: "DELETE" })
        },
      },
    }
    """
    assert chains(tree, "Drop") == [("DELETE /api/items/{id}", ["item.js:2", "item.js:5"])]


def test_a_base_may_be_relative_and_a_call_only_named_like_fetch():
    tree = """
    #- client.js
    import axios from "axios"
    import sdk from "some-sdk"
    axios.create({ baseURL: "./api" }).get("items/1")
    sdk.fetch("/api/items/1", { method: "DELETE" })
    """
    expected = """
    GET /api/items/{id} -> show
      sends client.js:3
    DELETE /api/items/{id} -> remove
      sends client.js:4?
    """
    check(API + tree, expected)


def test_finds_an_awaited_call_with_a_type_argument():
    tree = """
    #- web.ts
    import axios from "axios"
    export const load = async () => await axios.get<Item>("/api/items/1")
    """
    check(API + tree, "GET /api/items/{id} -> show\n  sends web.ts:2", name="GET /api/items/1")


def test_a_forms_action_may_be_a_variable_that_a_view_fills():
    tree = """
    #- urls.py
    from django.urls import path, reverse
    def act(request): ...
    urlpatterns = [path("act", act, name="act")]
    class Context:
        view = "act"
        def __init__(self):
            self.action_url = reverse(self.view)
    #- templates/page.html
    <form action="{{ list.action_url|safe }}" method="post">{% include "row.html" %}</form>
    #- templates/row.html
    <button type="submit">Archive</button>
    """
    assert chains(tree, "Archive") == [("ANY …/act", ["urls.py:7"])]


def test_a_minified_script_is_not_even_a_possible_sender():
    tree = f"""
        #- app.py
        from flask import Flask
        app = Flask(__name__)
        @app.get("/timers")
        def timers(): ...
        #- src/timer.js
        fetch("/timers")
        #- static/app.js
        {"function a(){b()}" * 30};fetch("/timers")
    """
    with snapshot_of(tree) as snapshot:
        [route] = queries.wires(snapshot, "route", "")
        senders = queries.with_possible_ends(snapshot, route).having("sends")
    assert [end.path for end in senders] == ["src/timer.js"]


def test_a_client_may_be_passed_to_a_function_that_is_called_at_once():
    check(
        """
        #- app.py
        from flask import Flask
        app = Flask(__name__)
        @app.get("/timers")
        def timers(): ...
        #- timer.js
        App.Timer = (function ($) {
          return {update: function () { $.get("/timers", function (data) {}) }}
        })(jQuery)
        """,
        """
        GET /timers -> timers
          sends timer.js:2
        """,
    )


def test_a_label_may_end_in_a_mark_and_a_scripts_plain_string_is_none():
    tree = """
    #- locales/en.json
    {
      "drop_it_now": "Drop it!"
    }
    #- Item.vue
    <template><button @click="drop()">{{ busy ? $t('wait') : $t('drop_it_now') }}</button></template>
    <script setup lang="ts">
    const drop = () => fetch("/api/items/1", { method: "DELETE" })
    const item = ref<Item>()
    const key = isApple ? 'Backspace' : 'Delete'
    </script>
    """
    assert [name for name, _ in chains(tree, "Drop it!")] == ["DELETE /api/items/{id}"]
    with snapshot_of(API + tree) as snapshot:
        assert labels.controls(snapshot, "Delete") == []


def test_using_a_store_runs_only_the_action_that_is_named():
    tree = """
    #- items.js
    import { defineStore } from "pinia"
    export const useItemStore = defineStore("items", () => {
      const count = ref(0)
      function load() { return fetch("/api/items/1") }
      function drop() { return fetch("/api/items/1", { method: "DELETE" }) }
      return { count, load, drop }
    })
    #- Item.vue
    <template>
      <button @click="items.load()">Load</button>
      <button @click="drop()">Drop</button>
      <button @click="alert(items.count)">Count</button>
    </template>
    <script setup>
    import { useItemStore } from "./items"
    const items = useItemStore()
    const { load, drop } = useItemStore()
    </script>
    """
    assert [name for name, _ in chains(tree, "Load")] == ["GET /api/items/{id}"]
    assert [name for name, _ in chains(tree, "Drop")] == ["DELETE /api/items/{id}"]
    assert chains(tree, "Count") == []


def test_a_flag_may_show_a_dialog_and_a_far_read_is_not_sure():
    tree = """
    #- Item.vue
    <template>
      <button @click="isAsking = true">Drop</button>
      <button @click="first()">Peek</button>
      <Modal v-if="isAsking" @submit="drop()" />
    </template>
    <script setup>
    const isAsking = ref(false)
    const drop = () => fetch("/api/items/1", { method: "DELETE" })
    const first = () => second()
    const second = () => third()
    const third = () => fetch("/api/items/1")
    </script>
    """
    with snapshot_of(API + tree) as snapshot:
        sent = [
            at for text in ("Drop", "Peek") for at in labels.controls(snapshot, text)[0].requests
        ]
    assert [(at.wire.name, at.confirmed) for at in sent] == [
        ("DELETE /api/items/{id}", False),
        ("GET /api/items/{id}", False),
    ]


def test_a_base_class_keeps_the_url_that_each_subclass_gives_it():
    tree = """
    #- base.ts
    export class Service { constructor(protected url: string) {} }
    export class Store { root: string; constructor(root: string) { this.root = root } }
    #- items.ts
    import { Service, Store } from "./base"
    class Others extends Service { constructor() { super("/api/others/") } }
    class Items extends Service {
      constructor() { super("/api/items/") }
      show(id) { return fetch(`${this.url}${id}`) }
    }
    class Bin extends Store {
      constructor() { super("/api/items") }
      drop(id) { return fetch(`${this.root}/${id}`, { method: "DELETE" }) }
    }
    """
    check(
        API + tree,
        """
        GET /api/items/{id} -> show
          sends items.ts:5
        DELETE /api/items/{id} -> remove
          sends items.ts:9
        """,
    )


def test_a_blank_records_id_is_not_every_records():
    tree = """
    #- items.ts
    interface Item { id: string }
    const blank: Item = { id: "" }
    export function show(item: Item) { return fetch(`/api/items/${item.id}`) }
    """
    check(API + tree, "GET /api/items/{id} -> show\n  sends items.ts:3", name="GET /api/items/1")


def shown(tree, text):
    with snapshot_of(API + tree) as snapshot:
        return [(at.label.line, at.handlers) for at in labels.controls(snapshot, text)]


def test_a_key_has_its_section_and_is_not_the_end_of_another():
    tree = """
    #- locale/en.ini
    [account]
    drop = Close Account
    [team]
    account.drop = Close Team
    [server]
    drop = Close Server
    #- templates/page.html
    <button>{{ tr "server.drop" }}</button>
    <button>{{ tr "team.account.drop" }}</button>
    <button>{{ tr "account.drop" }}</button>
    """
    assert shown(tree, "Close Account") == [(3, ())]


def test_a_selector_must_fit_in_more_than_a_plain_class():
    tree = """
    #- templates/page.html
    <div class="hits"><a class="row">Open</a></div>
    <div class="tabs"><a class="row">Help</a></div>
    #- page.js
    $(".hits .row").click(function () { fetch("/api/items/1") })
    """
    assert [name for name, _ in chains(tree, "Open")] == ["GET /api/items/{id}"]
    assert shown(tree, "Help") == [(2, ())]


def test_a_key_of_one_word_is_no_method_and_a_tooltip_labels_its_button():
    tree = """
    #- i18n/en.json
    {
      "Row.delete": "Delete Item"
    }
    #- i18n/commonMessages.ts
    export default {
      delete: "Delete",
    }
    #- ui/Row.tsx
    import axios from "axios"
    const drop = (id) => axios.delete(`/api/items/${id}`)
    export const Row = ({ id }) => (
      <Tooltip content={say(messages.delete)}>
        <Button onClick={() => drop(id)} />
      </Tooltip>
    )
    """
    assert chains(tree, "Delete Item") == [
        ("DELETE /api/items/{id}", ["i18n/en.json:2", "ui/Row.tsx:5", "ui/Row.tsx:2"])
    ]


DIALOG = """
    #- i18n/commonMessages.ts
    export default {
      import: "Import",
    }
    #- Ask.tsx
    import useSWR from "swr"
    export function Ask({ id, busy, onCancel }) {
      const { data, mutate } = useSWR(`/api/items/${id}`)
      const drop = () => fetch(`/api/items/${id}`, { method: "DELETE" })
      return (
        <Modal
          title="Move Item"
          subTitle={data.name}
          okText={say(busy ? commonMessages.wait : commonMessages.import)}
          onOk={drop}
          cancelText="Keep"
          onCancel={onCancel}
        >
          <button onClick={() => copy(data.name)}>Copy</button>
          <button onClick={() => mutate()}>Reload</button>
        </Modal>
      )
    }
"""


def sent(tree, text):
    with snapshot_of(API + tree) as snapshot:
        found = labels.controls(snapshot, text)
        return [(at.wire.name, at.confirmed) for one in found for at in one.requests]


def test_each_label_of_a_dialog_has_its_own_handler():
    assert sent(DIALOG, "Import") == [("DELETE /api/items/{id}", True)]
    assert sent(DIALOG, "Move Item") == [("DELETE /api/items/{id}", False)]
    assert sent(DIALOG, "Keep") == []


def test_what_a_hook_has_loaded_is_sent_only_by_a_reload():
    assert ("GET /api/items/{id}", True) not in sent(DIALOG, "Copy")
    assert sent(DIALOG, "Reload") == [("GET /api/items/{id}", True)]


def test_a_keyword_does_not_crowd_out_a_label():
    imports = "    #- All.ts\n" + '    import { a } from "a"\n' * 500
    assert sent(DIALOG + imports, "Import") == [("DELETE /api/items/{id}", True)]


def test_a_url_of_another_request_or_route_is_no_possible_sender():
    tree = """
    #- more.py
    from api import app
    @app.post("/api/items/merge")
    def merge(): ...
    #- page.js
    fetch(
      `/api/items/${id}`,
    )
    const merging = "/api/items/merge"
    const first = "/api/items/1"
    """
    with snapshot_of(API + tree) as snapshot:
        [route] = queries.wires(snapshot, "route", "DELETE /api/items/3")
        ends = queries.with_possible_ends(snapshot, route).having("sends")
    assert [end.line for end in ends] == [5]


def test_unknown_parts_of_a_url_may_be_words_of_a_route():
    check(
        """
        #- api.py
        from flask import Flask
        app = Flask(__name__)
        @app.post("/<user>/join")
        def befriend(user): ...
        @app.post("/orgs/<org>/team/join")
        def join(org): ...
        @app.delete("/api/notes/<id>")
        def remove(id): ...
        #- templates/org.html
        <form method="post" action="{{ org.link }}/team/join"></form>
        <button hx-delete="/api/{{ kind }}/{{ id }}"></button>
        """,
        """
        POST /{user}/join -> befriend
        POST /orgs/{org}/team/join -> join
          sends templates/org.html:1?
        DELETE /api/notes/{id} -> remove
          sends templates/org.html:2?
        """,
    )
