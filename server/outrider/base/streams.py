"""The standard streams of a process that speaks a protocol on them."""

import os
from typing import BinaryIO


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """So that a stray `print` cannot corrupt the protocol, nor a subprocess eat it.

    On Windows, besides, whatever touches stdin waits for as long as a thread is reading it.
    """
    stdin, stdout = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return stdin, stdout
