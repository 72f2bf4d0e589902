"""What the adapters share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ._guard import Guard
from ._lookups import arun, log, run
from ._verdict import Verdict


@dataclass
class Pending:
    """The call that a framework is about to run."""

    id: str
    name: str
    arguments: object


def offer(name: str, schema: object, strict: bool | None = None) -> object:
    return {"type": "function", "function": {"name": name, "parameters": schema, "strict": strict}}


@dataclass
class Adapter:
    guard: Guard
    observe: bool

    def refusal(self, messages: object, tools: Iterable[object], call: Pending) -> str:
        """Returns what to tell the model in the place of a result, or "" to let the call run."""
        guard = self.guard
        with self.checking(call):
            steps = guard._once(messages, tools, [call])
            return self._decide(*run(steps, guard._catalogs, guard._timeout))
        return ""

    async def arefusal(self, messages: object, tools: Iterable[object], call: Pending) -> str:
        guard = self.guard
        with self.checking(call):
            steps = guard._once(messages, tools, [call])
            return self._decide(*await arun(steps, guard._catalogs, guard._timeout))
        return ""

    @contextmanager
    def checking(self, call: Pending) -> Iterator[None]:
        """Keeps a failure of the guard from a program that only observes."""
        try:
            yield
        except Exception:
            if not self.observe:
                raise
            log.exception("%s runs unchecked", call.name)

    def _decide(self, verdict: Verdict) -> str:
        if verdict.findings:
            action = "warns of" if verdict.valid else "would refuse" if self.observe else "refused"
            findings = "; ".join(map(str, verdict.findings))
            log.warning("%s %s: %s", action, verdict.tool, findings, extra={"verdict": verdict})
        return "" if self.observe else verdict.refusal
