"""A tree whose right verdicts are known, and a scripted child that reads its items to give them."""

import re

from outrider.base.requests import Request
from tests.trees import write_tree

QUESTION = "Does it check the owner?"
OVER = "callers:save"


def handlers(root, count, per_file=7):
    """Each `handleN` calls `save`. It checks the owner unless N is a multiple of 5."""
    files = {"store.py": "def save(item):\n    return item\n"}
    for n in range(count):
        path = f"app/part{n // per_file:03}.py"
        guard = "check_owner" if n % 5 else "log"
        body = f"\n\ndef handle{n}(item):\n    {guard}(item)\n    save(item)\n"
        files[path] = files.get(path, "from store import save\n") + body
    return write_tree(root, files)


def asked(request):
    """The number, name, place and code of each item in a child's prompt."""
    # When the budget is short, the last message is the request to sum up.
    text = request.prompt if "### Item" in request.prompt else request.raw.replace("\\n", "\n")
    return re.findall(r"### Item (\d+): ([^\n]+?) at (\S+)(.*?)(?=### Item|\Z)", text, re.S)


def judge(request, skipping=()):
    return "\n".join(
        f"{number}. {'yes' if 'check_owner' in code else 'no'}: as it reads `{place}`"
        for number, name, place, code in asked(request)
        if name not in skipping
    )


def names(requests):
    return [name for request in requests for _, name, *_ in asked(request)]


def is_right(item):
    return item.answer == ("yes" if int(item.name.removeprefix("handle")) % 5 else "no")


def start(session, over=OVER, conversation=None, **fields):
    request = Request(kind="sweep", prompts=[QUESTION], over=over, **fields)
    return session.service.run(request, session.hear, conversation)


async def swept(session, over=OVER, **fields):
    return await session.ended(start(session, over, **fields))


async def resumed(session, child=None):
    return await session.ended(session.service.launch("last", session.hear).retry(None, child))
