"""Trials kept in a file, a line of JSON each, so that none is paid for twice."""

import hashlib
from importlib import resources
from pathlib import Path

from msgspec import DecodeError
from msgspec.structs import replace

import outrider
from outrider.base.errors import OutriderError
from outrider.base.folders import personas_folder
from tests.benchmarks.payoff.trial import Trial


class Record:
    def __init__(self, file, setup):
        """Makes sure that the file can be written, before anything is paid for."""
        self._file, self._setup = file, setup
        try:
            with file.open("a+b") as stream:
                stream.seek(0)
                lines = [(number, line) for number, line in enumerate(stream, 1) if line.strip()]
        except OSError as error:
            raise OutriderError(f"Cannot keep a record in {file}: {error.strerror}.") from None
        self._trials = [self._parse(*line) for line in lines]

    def find(self, agent, question):
        wanted = self._setup, agent, question
        return next((t for t in self._trials if (t.setup, t.agent, t.question) == wanted), None)

    def add(self, trial):
        with self._file.open("a", encoding="utf-8") as stream:
            print(replace(trial, setup=self._setup).stored(), file=stream)

    def _parse(self, number, line):
        try:
            return Trial.from_stored(line)
        except DecodeError:
            raise OutriderError(
                f"Line {number} of {self._file} is not a trial. Delete it, or name another file."
            ) from None


def setup_of(settings, workspace):
    """A hash of the settings, the tree, and the code and prompts of Outrider and this benchmark."""
    code = Path(outrider.__file__).parent, Path(__file__).parent
    files = [file for folder in code for file in sorted(folder.rglob("*"))]
    files += sorted(resources.files("outrider_personas").iterdir(), key=str)
    files += sorted(personas_folder().glob("*"))
    texts = [file.read_bytes() for file in files if file.name.endswith((".py", ".md"))]
    texts = [workspace.read(path) for path in workspace.paths() if not workspace.why_unread(path)]
    tree = [(text.path, text.digest) for text in texts]
    return hashlib.sha256(repr([settings.shown(), tree, texts]).encode()).hexdigest()[:16]
