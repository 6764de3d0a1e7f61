"""Limits on what a user or a model may ask for."""

from outrider.base.errors import OutriderError
from outrider.base.settings import Settings

MAX_PROMPT_CHARACTERS = 50_000


def check_prompt(prompt: str, name: str) -> None:
    if not prompt.strip():
        raise OutriderError(f"{name} is empty. Say what to find out.")
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        raise OutriderError(
            f"{name} has {len(prompt):,} characters, and the limit is {MAX_PROMPT_CHARACTERS:,}. "
            "Shorten it."
        )


def check_prompts(prompts: list[str], settings: Settings) -> None:
    if not 1 <= len(prompts) <= settings.max_prompts:
        raise OutriderError(
            f"Got {len(prompts)} prompts. Give from 1 to {settings.max_prompts} (max_prompts), "
            "one for each child."
        )
    for number, prompt in enumerate(prompts, 1):
        check_prompt(prompt, f"Prompt {number}")
