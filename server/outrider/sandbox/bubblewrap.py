"""The default back end: Linux namespaces, set up by bubblewrap."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from outrider.sandbox.container import Container
from outrider.sandbox.running import UNDER_KEEPER, Program
from outrider.sandbox.shell import NoSandbox, Shell
from outrider.sandbox.system import Mount, namespace_advice, user_mounts
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

_ISOLATED = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"]
_ISOLATED += ["--new-session", "--clearenv", "--proc", "/proc", "--dev", "/dev"]
_OTHERWISE = 'Or set `sandbox` to another back end; "local" runs commands with no sandbox.'


async def open_bubblewrap(workspace: Workspace, mounts: Sequence[str], *, writable: bool) -> Shell:
    if sys.platform != "linux":
        raise NoSandbox(f"The bubblewrap sandbox needs Linux. Use WSL or a container. {_OTHERWISE}")
    if (program := find_program("bwrap")) is None:
        raise NoSandbox(f"bwrap is not on PATH. Install bubblewrap. {_OTHERWISE}")
    writes = "it can change the workspace's files" if writable else "what it writes is discarded"
    where = f"in a bubblewrap sandbox, with no network, personal or secret files; {writes}"
    shell = _Bubblewrap(workspace, where, user_mounts(mounts))
    shell.program, shell.saves = program, writable
    # Layers need bubblewrap 0.11 and a disk that suits them. Without, node_modules is copied.
    for shell.copies_node_modules in (False, True):
        if (ran := await shell.probe()).status == 0:
            return shell
    await shell.close()
    advice = namespace_advice(Path(program))
    raise NoSandbox(f"bubblewrap cannot start here ({ran.output.strip()}). {advice} {_OTHERWISE}")


class _Bubblewrap(Container):
    def confine(self, words: list[str], mounts: list[Mount]) -> Program:
        options: list[str | Path] = [*_ISOLATED]
        for source, place, access in mounts:
            if access == "layer" and not self.copies_node_modules:
                layer = [self.scratch / kind / place.relative_to("/") for kind in ("upper", "work")]
                for folder in layer:
                    folder.mkdir(parents=True, exist_ok=True)
                options += ["--overlay-src", source, "--overlay", *layer, place]
            else:
                options += ["--bind" if access == "write" else "--ro-bind", source, place]
        # The options come through stdin, as a command line has too little room for them.
        given = b"".join(os.fsencode(word) + b"\0" for word in (*options, "--remount-ro", "/"))
        bwrap = ["/bin/sh", "-c", 'exec "$@" 3<&0 </dev/null', "sh", self.program, "--args", "3"]
        return Program([*UNDER_KEEPER, *bwrap, *words], {}, given)
