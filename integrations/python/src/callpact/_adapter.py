"""What the adapters share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ._guard import Guard
from ._lookups import arun, log, run
from ._process import GuardError
from ._thread import Pending, Shown, Thread
from ._verdict import Verdict


def offer(name: str, schema: object, strict: bool | None = None) -> object:
    return {"type": "function", "function": {"name": name, "parameters": schema, "strict": strict}}


@dataclass
class Adapter:
    guard: Guard
    observe: bool

    def refusal(self, thread: Thread, shown: Shown, call: Pending) -> str:
        """Returns what to tell the model in the place of a result, or "" to let the call run."""
        with self.checking(call.name):
            steps = thread.judge(shown, call, self.observe)
            return self._decide(*run(steps, self.guard._catalogs, self.guard._timeout))
        return ""

    async def arefusal(self, thread: Thread, shown: Shown, call: Pending) -> str:
        with self.checking(call.name):
            steps = thread.judge(shown, call, self.observe)
            return self._decide(*await arun(steps, self.guard._catalogs, self.guard._timeout))
        return ""

    @contextmanager
    def checking(self, tool: str) -> Iterator[None]:
        """Keeps a failure of the guard from a program that only observes."""
        try:
            yield
        except Exception:
            if not self.observe:
                raise
            log.exception("%s runs unchecked", tool)

    def cannot_see(self, tool: str) -> None:
        with self.checking(tool):
            raise GuardError(
                f"the calls of {tool} pass no hook, so this guard cannot judge them; "
                "remove the tool, or put the gateway (callpact serve) in front of the model"
            )

    def _decide(self, verdict: Verdict) -> str:
        if verdict.findings:
            action = "warns of" if verdict.valid else "would refuse" if self.observe else "refused"
            findings = "; ".join(map(str, verdict.findings))
            log.warning("%s %s: %s", action, verdict.tool, findings, extra={"verdict": verdict})
        return "" if self.observe else verdict.refusal
