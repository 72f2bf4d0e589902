"""A conversation that a framework shows whole each time, and of which only what is new is sent."""

import threading
import uuid
import weakref
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ._encode import encode, messages_member
from ._guard import Guard
from ._lookups import Steps
from ._process import Process
from ._verdict import Verdict

T = TypeVar("T")
_RECENT = 2000


@dataclass
class Pending:
    """The call that a framework is about to run. A person may have approved it."""

    id: str
    name: str
    arguments: object
    approved: bool = False


@dataclass
class Shown:
    """What the model was shown, and its reply if the framework has put that among the messages."""

    messages: list[object] = field(default_factory=list)
    system: str = ""

    def extends(self, earlier: "Shown") -> bool:
        return self.messages[: len(earlier.messages)] == earlier.messages


class Thread:
    """The co-process keeps what it was sent, so nothing is lost when the framework trims."""

    def __init__(self, guard: Guard, key: str = "") -> None:
        """Without a key, the conversation ends with this object."""
        self.guard, self.key = guard, key or uuid.uuid4().hex
        if not key:
            weakref.finalize(self, _drop, weakref.ref(guard), self.key)
        self.tools: list[object] = []
        self.latest = Shown()
        self._lock = threading.Lock()
        self._sent = Shown()
        self._holder: Process | None = None
        # The last sight of results that were trimmed before another call came.
        self._trimmed: Shown | None = None

    def had_calls(self, count: int) -> None:
        """Says that it had calls elsewhere. Unless the messages show them, its past is lost."""
        self.guard._note_calls(self.key, count)

    def see(self, shown: Shown) -> None:
        """Notes what the framework holds now. It sends nothing."""
        if self._trimmed is None and self._holder and not shown.extends(self.latest):
            self._trimmed = self.latest
        self.latest = shown

    def judge(self, shown: Shown, call: Pending, observes: bool) -> Steps[list[Verdict]]:
        trimmed, self._trimmed = self._trimmed, None
        if trimmed and trimmed.messages != self._sent.messages:
            yield from self._send(trimmed, '"unlogged":true')
        members = f'"pending":{encode([call])},"observes":{encode(observes)}'
        return (yield from self._send(shown, members))

    def _send(self, shown: Shown, members: str) -> Steps[list[Verdict]]:
        # The calls of one reply may come at once, and the first must bring its messages.
        with self._lock:
            process = self.guard._running()
            goes_on = process is self._holder and shown.extends(self._sent)
            session = self.guard._open(self.key, tools=self.tools, goes_on=goes_on)
            steps = session.judge(f"{messages_member(self._news(shown, goes_on))},{members}", {})
            self._holder = None
            try:
                lookup = next(steps)
            except StopIteration as end:
                lookup, verdicts = None, list(end.value)
            if not session.must_resend:
                self._holder, self._sent = process, shown
        if session.must_resend:
            return (yield from self._send(shown, members))
        try:
            while lookup:
                lookup = steps.send((yield lookup))
        except StopIteration as end:
            verdicts = list(end.value)
        finally:
            steps.close()
        self.guard._note_calls(self.key, session.known_calls)
        return verdicts

    def _news(self, shown: Shown, goes_on: bool) -> Sequence[object]:
        known = self._sent if goes_on else Shown()
        system = [{"role": "system", "content": shown.system}]
        is_new = shown.system not in ("", known.system)
        return [*(system if is_new else []), *shown.messages[len(known.messages) :]]


def _drop(guard: "weakref.ref[Guard]", key: str) -> None:
    if alive := guard():
        alive._process.finished.append(key)
        alive._known_calls.pop(key, None)


class Recent(Generic[T]):
    """Holds the values that were used last. Threads may share it."""

    def __init__(self) -> None:
        self._values: OrderedDict[str, T] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> T | None:
        return self._values.get(key)

    def keep(self, key: str, value: T) -> T:
        """Returns the value that the key has, which is this one if it had none."""
        with self._lock:
            kept = self._values.setdefault(key, value)
            self._values.move_to_end(key)
            if len(self._values) > _RECENT:
                self._values.popitem(last=False)
            return kept
