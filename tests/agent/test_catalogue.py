import pytest

from outrider.agent.catalogue import Catalogue
from outrider.base.errors import OutriderError
from outrider.base.folders import personas_folder
from outrider.citations.labels import labels
from tests.scripted import scripted, served
from tests.trees import write_tree


def test_a_subagent_cannot_be_the_main_agent():
    with pytest.raises(
        OutriderError,
        match=r"'explore' is a subagent.*Choose from: build, code-reviewer, guide, plan\.$",
    ):
        Catalogue().main("explore")


def test_reads_a_users_persona_saved_on_windows():
    text = "---\r\ndescription: Terse.\r\ntools: [read]\r\n---\r\nBe brief.\r\n"
    write_tree(personas_folder(), {"terse.md": text.encode("utf-8-sig")})
    assert Catalogue().main("terse").instructions == "Be brief."


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("---\ntools: [read]\n---\nx", "description: Field required"),
        ("---\ndescription: d\ntools: [write]\n---\nx", r"tools\[0\]: Expected one of 'read'"),
        ("---\ndescription: d\ntools: []\nmodel: openai:x\n---\nx", "model: no such field"),
        ("---\ndescription: d\ntools: []\n---\n", "instructions: Expected str of length >= 1"),
        ("---\ndescription: [\n---\nx", "while parsing"),
        ("x", "it must start with `description`"),
    ],
)
def test_a_bad_persona_names_its_file_and_field_and_spoils_no_other(text, problem):
    write_tree(personas_folder(), {"bad.md": text})
    with pytest.raises(OutriderError, match=rf"bad\.md: {problem}"):
        Catalogue().main("bad")
    assert list(Catalogue().choices(subagent=False)) == ["build", "code-reviewer", "guide", "plan"]


async def test_a_persona_of_the_users_own_is_told_how_to_cite(shop):
    write_tree(
        shop, {".outrider/agents/terse.md": "---\ndescription: x\ntools: [read]\n---\nBe terse."}
    )
    async with scripted(shop, lambda request: "Yes.") as session:
        await session.ask("Is it summed?", agent="terse")
    assert session.requests[0].system.startswith("Be terse.\n\nBack each claim")


async def test_no_prompt_holds_a_place_that_a_model_could_cite(shop):
    async with served(shop, lambda request: "Yes.", "openai-chat:any") as session:
        for name in Catalogue().choices(subagent=False):
            await session.ask("zebra?", agent=name)
    children = [persona.instructions for persona in Catalogue().choices(subagent=True).values()]
    for text in [*(request.raw for request in session.requests), *children]:
        assert not list(labels(text, lambda _: False))
