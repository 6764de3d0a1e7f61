"""What would mend a failure, as data, so that a client can offer a button."""

from __future__ import annotations

from typing import Literal

from outrider.base.data import Data
from outrider.base.errors import OutriderError


class Remedy(Data, kw_only=True):
    """Enter a key, change a setting, or choose another model."""

    kind: Literal["key", "setting", "model"]
    name: str = ""
    """A key's provider (empty for the key of `base_url`), a setting's name, or `proxy`."""
    problem: str
    """The cause, in words that name no setting or variable."""


def setting_error(name: str, problem: str, advice: str) -> OutriderError:
    """An error that changing the setting `name` may mend."""
    return OutriderError(f"{problem} {advice}", Remedy(kind="setting", name=name, problem=problem))


def model_error(message: str) -> OutriderError:
    """An error that choosing another model may mend."""
    return OutriderError(message, Remedy(kind="model", problem=message))
