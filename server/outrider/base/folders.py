"""Where Outrider keeps its own files. None of them is in the user's tree."""

from pathlib import Path

import platformdirs

_APP = "outrider"
UNUSED_SECONDS = 30 * 24 * 3600
"""What the cache holds of a workspace is deleted once nobody has opened it for this long."""


def config_file() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "config.toml"


def personas_folder() -> Path:
    return config_file().with_name("agents")


def cache_folder() -> Path:
    return platformdirs.user_cache_path(_APP, appauthor=False)


def conversations_file() -> Path:
    return platformdirs.user_data_path(_APP, appauthor=False) / "conversations.sqlite"


def reports_folder() -> Path:
    return platformdirs.user_state_path(_APP, appauthor=False) / "reports"
