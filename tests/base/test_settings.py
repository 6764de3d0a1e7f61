import pytest

from outrider.base.errors import OutriderError
from outrider.base.folders import config_file
from outrider.base.settings import Settings, merge, sources


def configure(data):
    config_file().parent.mkdir(parents=True, exist_ok=True)
    config_file().write_bytes(data)


def test_later_sources_win(monkeypatch):
    configure(b'max_parallel = 2\nmax_prompts = 3\nmodel = "ollama:a"')
    monkeypatch.setenv("OUTRIDER_MAX_PROMPTS", "5")
    monkeypatch.setenv("OUTRIDER_MODEL", "ollama:b")
    settings = merge(sources({"model": "ollama:c", "base_url": None}))
    assert (settings.max_parallel, settings.max_prompts, settings.model) == (2, 5, "ollama:c")


def test_the_environment_spells_values_as_text(monkeypatch):
    spelled = {
        "max_run_tokens": (" 1_000", 1_000),
        "context_window": ("4096", 4_096),
        "max_run_cost": (".5", 0.5),
        "verbose": ("Yes", True),
        "navigation": ("1", True),
        "dependencies": ("off", False),
        "deny": ('["shell"]', ("shell",)),
        "api_key": ("007", "007"),
    }
    for name, (text, _) in spelled.items():
        monkeypatch.setenv(f"OUTRIDER_{name.upper()}", text)
    assert merge(sources({})) == Settings(**{name: at for name, (_, at) in spelled.items()})


def test_a_stronger_source_can_turn_the_models_off():
    configure(b'model = "ollama:a"\nchild_model = "ollama:b"')
    assert merge(sources({"model": "none"})) == Settings()


def test_a_stronger_source_can_clear_the_server_and_the_key(monkeypatch):
    configure(b'base_url = "http://host"\napi_key = "sesame"')
    monkeypatch.setenv("OUTRIDER_BASE_URL", "none")
    monkeypatch.setenv("OUTRIDER_API_KEY", " ")  # as the VS Code extension does
    settings = merge(sources({}))
    assert (settings.base_url, settings.api_key) == (None, " ")


def test_the_editor_sets_nothing_that_sends_reads_or_spends():
    everything = dict.fromkeys(Settings.__struct_fields__, 1) | {"model": "openai:x"}
    assert merge(sources({}, editor=everything)) == Settings(verbose=True, navigation=True)


def test_a_key_in_the_environment_is_not_consent(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    assert merge(sources({})).model is None


def test_reads_a_config_saved_by_notepad():
    configure(b"\xef\xbb\xbfmax_parallel = 2\r\n")
    assert merge(sources({})).max_parallel == 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            b"max_parallel = 0",
            "config.toml: max_parallel: Expected int >= 1",
        ),
        (b'mode = "auto"', "mode: Expected one of 'default', 'edit', 'plan', 'bypass'$"),
        (b"max_run_cost = inf", "max_run_cost: Expected a finite number"),
        (b'deny = ["a", 1]\napi_key = 2', r"api_key: Expected str.*; deny\[1\]: Expected str"),
        (b'allow = "[oops"', "allow: Expected a JSON list"),
        (b'base_url = "localhost:8080"', "base_url: Expected an address that starts with http://"),
        (b'modle = "x"', "config.toml: modle: no such field"),
        (b"model = ollama", "config.toml as UTF-8 TOML: Invalid value"),
    ],
)
def test_a_bad_config_names_the_file_and_the_cause(data, message):
    configure(data)
    with pytest.raises(OutriderError, match=message):
        merge(sources({}))


def test_credentials_are_never_shown():
    shown = Settings(api_key="sesame", base_url="https://me:sesame@host/v1?key=sesame").shown()
    assert "sesame" not in repr(Settings(api_key="sesame"))
    assert (shown["api_key"], shown["base_url"]) == ("**********", "https://***@host/v1?***")
