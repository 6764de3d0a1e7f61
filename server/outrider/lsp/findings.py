"""A review's findings, as diagnostics on their lines."""

from __future__ import annotations

from lsprotocol import types as lsp

from outrider.base.user import Finding
from outrider.lsp.session import Session, plain

_LINE_END = 2**31 - 1
"""LSP takes a column past the end of a line to mean its end."""


def publish(session: Session, findings: list[Finding]) -> None:
    """They take the place of the last review's."""
    earlier, session.findings = session.findings, list(findings)
    for uri in dict.fromkeys(at.uri for at in (*earlier, *findings)):
        diagnostics = [_diagnostic(at) for at in findings if at.uri == uri]
        session.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics))


def _diagnostic(finding: Finding) -> lsp.Diagnostic:
    start, end = lsp.Position(finding.line - 1, 0), lsp.Position(finding.end_line - 1, _LINE_END)
    return lsp.Diagnostic(
        range=lsp.Range(start, end),
        message=plain(finding.message),
        severity=lsp.DiagnosticSeverity[finding.severity.capitalize()],
        source="Outrider",
    )
