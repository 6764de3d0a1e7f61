import json

from tests.answers.checks import ask


async def test_a_job_on_an_interface_shows_the_implementation(index_of):
    source = (
        "using Hangfire;\n"
        "interface IMail { void Flush(); }\n"
        "class Mail : IMail { public void Flush() { Deliver(); } }\n"
        "class App {\n"
        '  void Start(IMail mail) { RecurringJob.AddOrUpdate("a", () => mail.Flush(), "@daily"); }\n'
        "}\n"
    )
    assert "Deliver();" in await ask(index_of({"App.cs": source}), "the mail flush job", first=2)


async def test_a_key_is_followed_to_the_field_that_its_end_spells(index_of):
    index = index_of(
        {
            "app.yml": "mail.max_size: 1\nSHOP_MAIL_RETRY_COUNT: 2\n",
            "mail.go": "package app\nfunc send() { try(c.MaxSize, c.RetryCount) }\n",
        }
    )
    assert "Possibly the same, as `MaxSize`" in await ask(index, "who reads `mail.max_size`?")
    assert "as `RetryCount`" in await ask(index, "who reads SHOP_MAIL_RETRY_COUNT?")


async def test_a_name_is_followed_to_its_getter_and_an_option_to_its_bare_name(index_of):
    index = index_of(
        {
            "app.yml": "mail.max_size: 1\n",
            "README.md": "Pass --dry-run.\n",
            "mail.go": 'package app\nfunc send() { try(c.getMaxSize(), flag("dry-run")) }\n',
        }
    )
    assert "as `getMaxSize`" in await ask(index, "who reads `mail.max_size`?")
    assert "`mail.go:2`" in await ask(index, "who reads `--dry-run`?")


async def test_tests_and_declarations_are_no_possible_readers_of_a_table(index_of):
    index = index_of(
        {
            "app.py": "import sqlalchemy\nclass Vote(Base):\n    __tablename__ = 'votes'\n",
            "tests/test_app.py": "assert_in_database('votes')\n",
        }
    )
    assert "(possibly)" not in await ask(index, "who reads the votes table?")


async def test_the_strings_on_a_line_of_data_are_no_ends_of_a_table(index_of):
    data = json.dumps({f"insert {n}": "votes" for n in range(1_000)})
    index = index_of({"schema.sql": "CREATE TABLE votes (id int);", "app.js.json": data})
    assert "app.js.json" not in await ask(index, "who uses the votes table?")
