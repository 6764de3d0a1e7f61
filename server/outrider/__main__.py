"""The `outrider` program."""

import gc
import io
import os
import sys

_SWITCH_SECONDS = 0.0005
"""While the index's thread is busy, any other waits this long after each of its system calls."""


def main() -> None:
    gc.disable()  # imports leave no garbage. `collect_soon` turns it on again
    sys.setswitchinterval(_SWITCH_SECONDS)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would read every package's metadata
    if sys.argv[1:] in (["serve"], ["serve", "--stdio"]):  # no option needs parsing
        from outrider.lsp import starting

        starting.serve({})
    if sys.platform == "win32":
        _write_utf8()
    if sys.argv[1:] == ["index"]:  # likewise. Typer takes a tenth of a second to load
        from outrider.cli import indexing

        indexing.fill_here()
    from outrider.cli.app import app

    # Typer would put files in place of a question's `*`, and a key in place of its `$API_KEY`.
    app(prog_name="outrider", windows_expand_args=False)


def _write_utf8() -> None:
    """Windows gives a pipe or a file a code page that lacks most characters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not os.environ.get("PYTHONIOENCODING"):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


if __name__ == "__main__":
    if not sys.flags.safe_path:  # -m put the current folder first, and it may be a stranger's
        del sys.path[0]
    main()
