"""What the index needs to follow imports into installed dependencies."""

from __future__ import annotations

from collections.abc import Iterable

from outrider.index.languages.language import Libraries
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable


def libraries(workspace: Workspace) -> Libraries | None:
    def real(path: str) -> str | None:
        try:
            return workspace.find(path)
        except Unreadable:
            return None

    if workspace.installed is None:
        return None
    return Libraries(list(filter(None, map(workspace.path, workspace.installed.sites))), real)


class Reachable(frozenset[str]):
    """Lists the workspace's own paths, but also holds any that an import could lead to."""

    _workspace: Workspace

    @classmethod
    def of(cls, paths: Iterable[str], workspace: Workspace) -> Reachable:
        reachable = cls(paths)
        reachable._workspace = workspace
        return reachable

    def __contains__(self, path: object) -> bool:
        return super().__contains__(path) or (
            isinstance(path, str) and self._workspace.is_installed(path)
        )
