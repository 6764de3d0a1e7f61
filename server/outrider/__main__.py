"""The `outrider` program."""

import gc
import sys

_YOUNG_OBJECTS = 50_000
"""With Python's default, start-up makes hundreds of collections that find nothing."""


def main() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    # Worker processes import this module too, and need none of the rest.
    from outrider.cli.app import app

    app(prog_name="outrider")


if __name__ == "__main__":
    if not sys.flags.safe_path:  # -m put the current folder first, and it may be a stranger's
        del sys.path[0]
    main()
