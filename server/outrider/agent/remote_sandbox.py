"""Opening the chosen back end. Docker, Modal and Daytona come from pydantic-ai-harness."""

import asyncio
import shlex
from collections.abc import Awaitable, Callable

from pydantic_ai import workspaces

from outrider.base.settings import Settings
from outrider.sandbox.confiners import open_container
from outrider.sandbox.local import LocalShell
from outrider.sandbox.remote import RemoteShell, open_ssh
from outrider.sandbox.running import Output
from outrider.sandbox.shell import NoSandbox, OnOutput, Ran, Shell
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

_Backend = workspaces.WorkspaceBackend
_Destroy = Callable[[workspaces.WorkspaceRef], Awaitable[None]]


async def open_shell(workspace: Workspace, settings: Settings, *, writable: bool) -> Shell:
    """Open a shell that changes the workspace, or a worker's, which cannot. Or `NoSandbox`."""
    if settings.sandbox == "local":
        return LocalShell(workspace)
    if writable or settings.sandbox in ("bubblewrap", "apptainer"):
        return await open_container(workspace, settings, writable=writable)
    if settings.sandbox == "ssh":
        return await open_ssh(workspace, settings.sandbox_target)
    try:
        backend, destroy = await asyncio.to_thread(_backend, settings)
    except ImportError:
        raise NoSandbox(
            f"The {settings.sandbox} back end is an extra. From Outrider's source folder, "
            f'run `pip install ".[{settings.sandbox}]"`.'
        ) from None
    except ValueError as error:
        raise NoSandbox(f"Check `sandbox_target`: {error}.") from None
    return HarnessShell(workspace, settings.sandbox.title(), backend, destroy)


class HarnessShell(RemoteShell):
    """The container is made by the first command, and destroyed by `close`."""

    def __init__(self, workspace: Workspace, name: str, far: _Backend, destroy: _Destroy) -> None:
        where = f"in a {name} container with no network, which is sent a copy of the "
        where += "workspace without its secret files; what it writes is discarded"
        super().__init__(workspace, where)
        self._provider, self._destroy = name, destroy
        self._far = workspaces.Workspace(far)

    async def run_line(self, line: str, seconds: float, given: bytes, on_output: OnOutput) -> Ran:
        status, output = None, Output(on_output)
        try:
            if given:
                await self._far.write_bytes("given", given)
            line = f"sh -c {shlex.quote(line)} <{'given' if given else '/dev/null'} 2>&1"
            done = await self._far.run(line, shell=True, timeout=seconds)
            status = done.exit_code
            output.add(done.stdout)
        except workspaces.WorkspaceTimeoutError as error:
            output.add(error.stdout)
        except workspaces.WorkspaceOutputLimitError as error:
            status = 1
            output.add(f"{error.stdout}\n[stopped: too much output]")
        except (workspaces.WorkspaceError, OSError) as error:
            raise NoSandbox(f"{self._provider} cannot run the command: {error}") from None
        return Ran(status, output.finish())

    async def close(self) -> None:
        await super().close()
        if ref := self._far.ref:
            try:
                await self._destroy(ref)
            except workspaces.WorkspaceError as error:
                raise NoSandbox(f"Remove {ref.id} from {self._provider}: {error}") from None


def _backend(settings: Settings) -> tuple[_Backend, _Destroy]:
    target = settings.sandbox_target
    if settings.sandbox == "modal":
        from pydantic_ai_harness.modal_sandbox import ModalSandbox, ModalSandboxBackend

        modal = ModalSandboxBackend(image=target, allow_internet_access=False)
        return modal, ModalSandbox[None]().destroy
    if settings.sandbox == "daytona":
        from pydantic_ai_harness.daytona_sandbox import DaytonaSandbox, DaytonaSandboxBackend

        daytona = DaytonaSandboxBackend(snapshot=target, allow_internet_access=False)

        async def destroy(ref: workspaces.WorkspaceRef) -> None:
            await daytona.aclose()
            await DaytonaSandbox[None]().destroy(ref)

        return daytona, destroy
    from pydantic_ai_harness.docker_container import DockerContainer, DockerContainerBackend

    if not target:
        raise NoSandbox("The docker back end needs an image. Name one in `sandbox_target`.")
    if (program := find_program("docker")) is None:
        raise NoSandbox("docker is not on PATH. Install it, or change `sandbox`.")
    docker = DockerContainerBackend(image=target, allow_internet_access=False, executable=program)
    return docker, DockerContainer[None](image=target, executable=program).destroy
