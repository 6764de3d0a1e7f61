"""The rows for ends, tried with a framework that does not exist."""

import pytest

from outrider.index.wiring import picks, queries
from outrider.index.wiring.picks import argument, class_name, decorator
from outrider.index.wiring.rows import JVM, Calls, Framework, Strings, Subclasses, Wired
from outrider.index.wiring.write_catalogue import every_framework
from tests.index.wiring.checks import check, described, snapshot_of
from tests.index.wiring.known import know_only

KIT = Framework(
    "Kit",
    JVM,
    ("org.kit",),
    (
        Wired(Calls("publish"), "event", "sends", class_name(argument(0))),
        Wired(Calls("on"), "event", "handles", class_name(argument(0)), place=argument(1)),
        Wired(Subclasses("Model"), "table", "declares", decorator("Table", argument(0)), aliases=picks.own_name),
        Wired(Calls("save"), "table", "writes", class_name(argument(0)), only_joins=True),
        Wired(Strings("SELECT"), "table", "reads", picks.edited(picks.itself, lambda sql: sql.split()[-1])),
        Wired(Calls("setting"), "setting", "reads", argument(0)),
        Wired(Calls("request"), "route", "sends", argument(1), method=argument(0)),
    ),
)  # fmt: skip
TREE = """
    #- Shop.java
    import org.kit.*;
    class Paid {}
    class Base extends Model {}
    @Table("orders") class Order extends Base {}
    class Shop {
        Bus bus; Other other;
        void ship(Paid event) {}
        void run(Order order, int id) {
            bus.on(Paid.class, this::ship);
            bus.publish(new Paid());
            other.publish(new Order());
            bus.save(order);
            bus.save(new Paid());
            String sql = "SELECT * FROM orders";
            flag("FAST");
            api("GET", "/orders/" + id);
            api("POST", "/nowhere");
        }
        void flag(String name) { bus.setting("SHOP_" + name); }
        void api(String method, String path) { bus.request(method, host() + path); }
    }
    class Other { void publish(Object event) {} }
    #- Orders.java
    import org.springframework.web.bind.annotation.*;
    @RestController class Orders { @GetMapping("/orders/{id}") void show() {} }
    #- page.html
    <a href="/orders/{{ order.id }}">Show</a> <a href="/orders">All</a>
"""


@pytest.fixture(autouse=True)
def kit(monkeypatch):
    spring = [one for one in every_framework() if one.name == "Spring"]
    know_only(monkeypatch, KIT, *spring)


def test_joins_an_event_by_its_type():
    check(TREE, "Paid\n  handles Shop.java:7\n  sends Shop.java:10", "event")


def test_joins_a_table_by_its_name_and_its_model():
    ends = "orders\n  declares Shop.java:4\n  writes Shop.java:12\n  reads Shop.java:14"
    check(TREE, ends, "table", "Order")


def test_puts_an_end_at_the_call_of_a_wrapper():
    check(TREE, "SHOP_FAST\n  reads Shop.java:15", "setting")


def test_matches_requests_and_other_strings_to_routes():
    with snapshot_of(TREE) as snapshot:
        found = queries.wiring(snapshot, "route")
        assert [(stray.method, stray.end.line) for stray in found.strays] == [("POST", 17)]
        assert described(queries.with_possible_ends(snapshot, found.wires[0])).splitlines() == [
            "GET /orders/{id} -> Orders.show",
            "  sends Shop.java:16?",
            "  sends page.html:1?",
        ]
