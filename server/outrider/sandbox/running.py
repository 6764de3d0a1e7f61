"""Running a command under the keeper, within bounds of time and output."""

from __future__ import annotations

import asyncio
import codecs
import contextlib
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.sandbox.shell import MAX_OUTPUT_CHARACTERS, NoSandbox, OnOutput, Ran
from outrider.workspace.processes import NO_CONSOLE
from outrider.workspace.secrets import mask_keys

KEEPER = Path(__file__).with_name("keeper.py")
MAX_COMMAND_BYTES = 20_000
_GRACE_SECONDS = 5
_UNFINISHED_KEY = re.compile(r"(-----BEGIN(?!.*-----END).{0,12100}|-{1,5}[BEGI]{0,4})\Z", re.DOTALL)


class Output:
    """Masks the keys in a stream of any length, passes it on, and keeps its start and end."""

    def __init__(self, on_output: OnOutput) -> None:
        self._on_output, self._held, self._kept, self._dropped = on_output, "", "", 0

    def add(self, text: str) -> None:
        """What may be the start of a key is held back until its end has come."""
        text = self._held + text
        cut = key.start() if (key := _UNFINISHED_KEY.search(text)) else len(text)
        self._held = text[cut:]
        self._release(text[:cut])

    def finish(self) -> str:
        self._release(self._held)
        half = MAX_OUTPUT_CHARACTERS // 2
        mark = f"\n[{self._dropped:,} characters left out]\n" if self._dropped else ""
        return self._kept[:half] + mark + self._kept[half:]

    def _release(self, text: str) -> None:
        if (text := mask_keys(text)) and self._on_output:
            self._on_output(text)
        self._kept += text
        if (excess := len(self._kept) - MAX_OUTPUT_CHARACTERS) > 0:
            half = MAX_OUTPUT_CHARACTERS // 2
            self._kept = self._kept[:half] + self._kept[-half:]
            self._dropped += excess


def check_command(command: str) -> None:
    try:
        size = len(command.encode())
    except UnicodeEncodeError:
        raise OutriderError("The command is not valid Unicode. Use an escape instead.") from None
    if "\0" in command:
        raise OutriderError("A command cannot hold a NUL character. Use an escape instead.")
    if size > MAX_COMMAND_BYTES:
        raise OutriderError(f"The command is over {MAX_COMMAND_BYTES:,} bytes. Split it up.")


async def run_here(
    words: Sequence[str],
    seconds: float,
    environment: Mapping[str, str],
    folder: Path,
    given: bytes = b"",
    on_output: OnOutput = None,
) -> Ran:
    """Run a program on this machine, with `given` as its input."""
    keeper = [sys.executable, "-I", "-S", str(KEEPER), *words]
    return await run_keeper(keeper, seconds, environment, folder, given, on_output)


async def run_keeper(
    keeper: Sequence[str],
    seconds: float,
    environment: Mapping[str, str],
    folder: Path,
    given: bytes,
    on_output: OnOutput,
) -> Ran:
    """`keeper` starts keeper.py, here or elsewhere. Even when cancelled, waits for it to end."""
    try:
        process = await asyncio.create_subprocess_exec(
            *keeper,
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
    assert process.stdin and process.stdout
    output = Output(on_output)
    process.stdin.write(b"%d\n%b" % (len(given), given))
    ending = asyncio.create_task(_drain(process, process.stdout, output))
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


async def _drain(
    process: asyncio.subprocess.Process, stream: asyncio.StreamReader, output: Output
) -> None:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    while data := await stream.read(1 << 16):
        output.add(decoder.decode(data))
    output.add(decoder.decode(b"", final=True))
    await process.wait()
