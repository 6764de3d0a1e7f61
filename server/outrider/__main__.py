"""The `outrider` program."""


def main() -> None:
    # Worker processes import this module too, and need none of the rest.
    from outrider.cli.app import app

    app(prog_name="outrider")


if __name__ == "__main__":
    main()
