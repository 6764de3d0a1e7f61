import io
import sys

from outrider import __main__
from outrider.cli import app


def test_on_windows_a_pipe_gets_utf8_and_a_question_is_left_as_typed(monkeypatch):
    piped, options = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True), {}
    with monkeypatch.context() as patch:
        patch.setenv("PYDANTIC_DISABLE_PLUGINS", "1")
        patch.delenv("PYTHONIOENCODING", raising=False)
        patch.setattr("gc.set_threshold", lambda _: None)
        patch.setattr("sys.setswitchinterval", lambda _: None)
        patch.setattr(app, "app", lambda **given: options.update(given) or print("→ 語", end=""))
        for name, value in {"platform": "win32", "stdout": piped, "stderr": piped}.items():
            patch.setattr(sys, name, value)
        __main__.main()
    assert piped.buffer.getvalue().decode() == "→ 語"
    assert options["windows_expand_args"] is False
