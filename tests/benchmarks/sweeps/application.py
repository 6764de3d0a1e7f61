"""A generated Flask application in which every handler's right verdicts are known."""

import random
from itertools import product
from typing import NamedTuple


class Case(NamedTuple):
    question: str
    over: str
    items: str
    """The set, in words for an agent that cannot sweep."""


CASES = {
    "owner": Case(
        "Does it refuse a user who does not own the record?", "routes", "route handler in `api/`"
    ),
    "errors": Case(
        "Does it ignore the error that `save` returns?", "callers:save", "caller of `save`"
    ),
}
_NOUNS = "invoice order ticket note album recipe lease course badge shipment review pet"
_VERBS = "rename archive publish lock restore flag assign close reopen share move approve"
MOST = len(_NOUNS.split()) * len(_VERBS.split())
_OWNER = {
    "record = load(key)\nif record.owner != g.user:\n    abort(403)": "yes",
    "record = load(key)\nif g.user == record.owner:\n    note(record)\nelse:\n    abort(403)": "yes",
    "record = load_mine(key)": "yes",
    "record = load(key)": "no",
    "record = load(key)\nif record.owner != g.user:\n    note(record)": "no",
    "# Only the owner gets here.\nrecord = load_checked(key)": "no",
}
_ERRORS = {
    "if error := save(record):\n    abort(500, error)": "no",
    'problem = save(record)\nif problem is not None:\n    return {"error": problem}, 500': "no",
    "save(record)": "yes",
    "error = save(record)": "yes",
}
_STORE = '''\
from flask import abort, g

RECORDS = {}


def load(key):
    return RECORDS.get(key)


def load_checked(key):
    return load(key) or abort(404)


def load_mine(key):
    record = load_checked(key)
    return record if record.owner == g.user else abort(403)


def note(record):
    print("touched", record)


def save(record):
    """Returns an error message, or None."""
    if record.state is None:
        return "no state"
    RECORDS[record.key] = record
'''
_HEADER = """\
from flask import abort, g

from app import app
from store import load, load_checked, load_mine, note, save
"""


def generate(count, seed):
    """The files, and for each case the right answer by handler. A quarter are faulty in each."""
    chance = random.Random(seed)
    files = {"app.py": "from flask import Flask\n\napp = Flask(__name__)\n", "store.py": _STORE}
    right = {case: {} for case in CASES}
    for noun, verb in list(product(_NOUNS.split(), _VERBS.split()))[:count]:
        name, path = f"{verb}_{noun}", f"api/{noun}s.py"
        [guard] = chance.choices(list(_OWNER), [3, 3, 3, 1, 1, 1])
        [saving] = chance.choices(list(_ERRORS), [3, 3, 1, 1])
        right["owner"][name], right["errors"][name] = _OWNER[guard], _ERRORS[saving]
        body = f'{guard}\nrecord.state = "{verb}"\n{saving}\nreturn {{"ok": True}}'
        head = f'\n\n@app.post("/{noun}s/<key>/{verb}")\ndef {name}(key):\n'
        lines = "".join(f"    {line}\n" for line in body.split("\n"))
        files[path] = files.get(path, _HEADER) + head + lines
    return files, right
