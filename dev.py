"""Run a command in the project's environment, setting that up first if need be.

    python3 dev.py outrider ask "how are citations checked?"
    python3 dev.py pytest

Needs only Python. It keeps uv in `.tools/` and the locked dependencies in `.venv/`.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools" / "uv"
SCRIPTS = TOOLS / ("Scripts" if os.name == "nt" else "bin")


def main(command: list[str]) -> int:
    if not any(SCRIPTS.glob("uv*")):
        venv.create(TOOLS, with_pip=True)
        subprocess.run([SCRIPTS / "python", "-m", "pip", "install", "-q", "uv"], check=True)
    options = ["--locked", "--project", str(ROOT), "--python", sys.executable]
    if command[0] == "uv":  # which need not be on PATH
        command = [str(SCRIPTS / "uv"), *command[1:]]
    return subprocess.call([SCRIPTS / "uv", "run", *options, *command])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
