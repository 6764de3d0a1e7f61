"""Running a command under the keeper, within bounds of time and output."""

import asyncio
import codecs
import contextlib
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from outrider.sandbox.shell import MAX_OUTPUT_CHARACTERS, NoSandbox, OnOutput, Ran
from outrider.workspace.processes import NO_CONSOLE
from outrider.workspace.secrets import mask_keys

KEEPER = Path(__file__).with_name("keeper.py")
UNDER_KEEPER = (sys.executable, "-I", "-S", str(KEEPER))
_GRACE_SECONDS, _MAX_KEY_CHARACTERS = 5, 12_100
_HALF = MAX_OUTPUT_CHARACTERS // 2
_UNFINISHED_KEY = re.compile(r"(-----BEGIN(?!.*-----END).*|-{1,5}[BEGI]{0,4})\Z", re.DOTALL)


class Output:
    """Masks the keys in a stream of any length, passes it on, and keeps its start and end."""

    def __init__(self, on_output: OnOutput) -> None:
        self._on_output, self._held, self._kept, self._dropped = on_output, "", "", 0

    def add(self, text: str) -> None:
        """What may be the start of a key is held back until its end has come."""
        text = self._held + text
        key = _UNFINISHED_KEY.search(text, max(0, len(text) - _MAX_KEY_CHARACTERS))
        self._held = key[0] if key else ""
        self._release(text.removesuffix(self._held))

    def finish(self) -> str:
        self._release(self._held)
        mark = f"\n[{self._dropped:,} characters left out]\n" if self._dropped else ""
        return self._kept[:_HALF] + mark + self._kept[_HALF:]

    def _release(self, text: str) -> None:
        if (text := mask_keys(text)) and self._on_output:
            self._on_output(text)
        self._kept += text
        if (excess := len(self._kept) - MAX_OUTPUT_CHARACTERS) > 0:
            self._kept = self._kept[:_HALF] + self._kept[-_HALF:]
            self._dropped += excess


class Program(NamedTuple):
    words: Sequence[str]
    environment: Mapping[str, str]
    given: bytes = b""
    """Its whole input. With none, it must start keeper.py, whose input is closed to stop it."""
    folder: Path = Path(KEEPER.anchor)


async def run_program(program: Program, seconds: float, on_output: OnOutput = None) -> Ran:
    """Run a program, and wait for it to end even when cancelled."""
    words, environment, given, folder = program
    try:
        process = await asyncio.create_subprocess_exec(
            *words,
            cwd=folder,
            env=environment,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C must not end the keeper before the command
            creationflags=NO_CONSOLE,
        )
    except OSError as error:
        raise NoSandbox(f"Cannot start the command in {folder}: {error.strerror}.") from None
    assert process.stdin
    output = Output(on_output)
    if given:
        process.stdin.write(given)
        process.stdin.close()
    ending = asyncio.create_task(_drain(process, output))
    try:
        in_time, _ = await asyncio.wait([ending], timeout=seconds)
    finally:
        process.stdin.close()
        try:
            await asyncio.wait([ending], timeout=_GRACE_SECONDS)
        finally:
            if not ending.done():
                ending.cancel()
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
    return Ran(process.returncode if in_time else None, output.finish())


async def _drain(process: asyncio.subprocess.Process, output: Output) -> None:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    while process.stdout and (data := await process.stdout.read(1 << 16)):
        output.add(decoder.decode(data))
    output.add(decoder.decode(b"", final=True))
    await process.wait()
