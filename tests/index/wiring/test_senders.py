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
    <a href="{% url 'other:root' %}api/items/1">Open</a>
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
    #- Row.tsx
    export const Row = () => <a href="/api/items/1">{t(labels.lookAt)}</a>
    """
    route = "GET /api/items/{id}"
    po = "locale/de/LC_MESSAGES/django.po:2"
    assert chains(tree, "Zeigen") == [(route, [po, "templates/row.html:1"])]
    assert chains(tree, "Look") == [(route, ["lang/en.yml:2", "messages.ts:2", "Row.tsx:1"])]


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
