"""The user, as a run that acts reaches them through their editor."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from outrider.base.user import Edit
from outrider.lsp import editing
from outrider.service.service import Service

if TYPE_CHECKING:
    from outrider.lsp.session import Session


@dataclass
class EditorUser:
    session: Session
    service: Service | None = None

    @property
    def is_present(self) -> bool:
        session, window = self.session, self.session.client_capabilities.window
        return session.wants_events or session.lists_actions or bool(window and window.show_message)

    async def apply(self, edit: Edit) -> None:
        assert self.service
        await editing.apply(self.session, self.service.workspace, edit)
