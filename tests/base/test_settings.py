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


def test_a_stronger_source_can_turn_the_models_off():
    configure(b'model = "ollama:a"\nchild_model = "ollama:b"')
    assert merge(sources({"model": "none"})) == Settings()


def test_a_stronger_source_can_clear_the_server_and_the_key(monkeypatch):
    configure(b'base_url = "http://host"\napi_key = "sesame"')
    monkeypatch.setenv("OUTRIDER_BASE_URL", "none")
    monkeypatch.setenv("OUTRIDER_API_KEY", " ")  # as the VS Code extension does
    settings = merge(sources({}))
    assert (settings.base_url, settings.api_key.get_secret_value()) == (None, " ")


def test_the_editor_sets_nothing_that_sends_reads_or_spends():
    everything = dict.fromkeys(Settings.model_fields, 1) | {"model": "openai:x"}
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
            "config.toml: max_parallel: Input should be greater than or equal to 1",
        ),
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
    assert (shown["api_key"], shown["base_url"]) == ("**********", "https://***@host/v1?***")
