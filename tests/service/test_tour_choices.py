"""What a tour stops at and leaves out, in the kinds of application that could mislead it."""

import pytest

from tests.scripted import scripted
from tests.service.test_touring import flask_app, tour
from tests.trees import write_tree


async def steps(tmp_path, files, *topic):
    async with scripted(write_tree(tmp_path / "app", files), None) as session:
        return {step.title: step for step in (await tour(session, *topic)).steps}


def uses(table, count):
    return f'db.execute("INSERT INTO {table} (id) VALUES (1)")\n' * count


async def test_a_models_options_are_not_its_fields_and_translations_are_not_its_code(tmp_path):
    files = {
        "README.md": "<!--\nCopyright the authors\n-->\n> We have moved.\n\nIt keeps books.\n",
        "app/Book.php": """<?php
use Illuminate\\Database\\Eloquent\\Model;
class Book extends Model {
    public $rank = 1;
    protected $fillable = ['name'];
    function all3() { Book::create([]);
        Book::first();
        Book::all(); }
}""",
        "database/migrations/make.php": """<?php
use Illuminate\\Support\\Facades\\Schema;
Schema::create('books', function ($table) {
    $table->increments('id');
    $table->string('name');
    $table->index('slug');
});""",
        "lang/de/texts.php": "<?php\n" + "// Text\n" * 50,
        "config/app.php": "<?php\n" + "".join(f"env('APP_{n}');\n" for n in range(8)),
        "config/services.php": "<?php\n" + "".join(f"env('SHOP_{n}');\n" for n in range(20)),
    }
    about, books, settings = (await steps(tmp_path, files)).values()
    assert about.citation.label == "README.md:6"
    assert "lang/" not in about.text
    assert "It was first made with the columns `id`, `name`." in books.text
    assert all(at.verified for at in books.citations)
    assert settings.citation.path == "config/app.php"


async def test_neither_migrations_nor_accounts_make_the_main_table(tmp_path):
    files = {
        "schema.sql": "".join(
            f"CREATE TABLE {at} (id INT);\n\n" for at in ("users", "old", "pets")
        ),
        "migrations/first.py": uses("old", 20),
        "app.py": "from flask import Flask\napp = Flask(__name__)\n" + uses("users", 6),
        "pets.py": uses("pets", 3),
        "__init__.py": '"""Use it so:\n\napp = Flask(__name__)\n"""\n',
    }
    found = await steps(tmp_path, files)
    assert list(found)[1:] == ["Where it starts", "The table pets", "The table users"]
    assert found["Where it starts"].citation.label == "app.py:2"


@pytest.mark.parametrize(
    ("topic", "paths", "chosen"),
    [
        ("login", ["/login/social/callback", "/admin/login", "/login"], "/login"),
        ("login", ["/pay/checkout-session", "/session"], "/session"),
        ("add a note", ["/notes/add-tag", "/notes"], "/notes"),
        ("upload an image", ["/images/crop", "/media/upload"], "/media/upload"),
        ("log in a user", ["/users", "/sign_in"], "/sign_in"),
    ],
)
async def test_a_topic_leads_to_the_route_that_says_it_and_no_more(tmp_path, topic, paths, chosen):
    routes = dict.fromkeys(paths, "pass") | {paths[0]: uses("users", 1)}
    found = await steps(tmp_path, {"web.py": flask_app(routes)}, topic)
    assert next(iter(found)) == f"POST {chosen}"


async def test_a_flow_goes_through_a_sole_implementation_and_past_what_all_handlers_do(tmp_path):
    routes = {f"/page{n}": "visitor()" for n in range(13)} | {"/order": "visitor(); shop().place()"}
    code = f"""
from abc import ABC, abstractmethod
def visitor():
    first = 1
    second = 2
    {uses("visits", 1)}
class Shop(ABC):
    @abstractmethod
    def place(self): ...
class SqlShop(Shop):
    def place(self):
        {uses("orders", 1)}
def shop() -> Shop: ...
"""
    schema = "CREATE TABLE visits (id INT);\n\nCREATE TABLE orders (id INT);\n"
    found = await steps(tmp_path, {"web.py": flask_app(routes) + code, "a.sql": schema}, "/order")
    assert list(found) == ["POST /order", "SqlShop.place", "The table orders"]


async def test_a_route_that_a_library_handles_is_toured_where_it_is_declared(tmp_path):
    urls = """\
from django.contrib.auth.views import LoginView
from django.urls import path
urlpatterns = [path("signin/", LoginView.as_view())]
"""
    [step] = (await steps(tmp_path, {"urls.py": urls}, "login")).values()
    assert (step.title, step.citation.label) == ("ANY …/signin/", "urls.py:3")


async def test_an_action_is_found_by_the_code_behind_a_route(tmp_path):
    routes = {"/sign_in": "pass", "/documents/crop": "pass", "/s": "finish()"}
    code = f"""
def finish():
    signer, signature, signed = 1, 2, 3
    {uses("documents", 1)}
"""
    files = {"web.py": flask_app(routes) + code, "a.sql": "CREATE TABLE documents (id INT);\n"}
    found = list(await steps(tmp_path, files, "sign a document"))
    assert (found[0], found[-1]) == ("POST /s", "The table documents")
