"""Says once what each sweep is about to do and what that is likely to cost."""

from __future__ import annotations

from outrider.base.runs import RunState


class Plans:
    def __init__(self) -> None:
        self._said = 0

    def unsaid(self, run: RunState) -> list[str]:
        plans = [sweep.plan for sweep in run.sweeps if sweep.plan]
        unsaid, self._said = plans[self._said :], len(plans)
        return unsaid
