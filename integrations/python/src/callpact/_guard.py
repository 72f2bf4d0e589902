import asyncio
import itertools
import os
import threading
import weakref
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path

from ._encode import encode, messages_member
from ._lookups import Catalog, Steps, arun, run
from ._lookups import log as logger
from ._process import GuardError, Process
from ._verdict import Verdict, verdict_of

_ids = itertools.count(1)
_IDS_KEPT = 200_000


class _Session:
    """A conversation as one life of the co-process holds it, until this is closed or collected."""

    def __init__(self, process: Process, **opening: object) -> None:
        self.process, self.id = process, next(_ids)
        self.known_calls, self.must_resend = 0, False
        self.opening = f'"open":{encode(opening)},'
        self.close = weakref.finalize(self, process.finished.append, self.id)

    def judge(self, members: str, answers: dict[str, str]) -> Steps[list[Verdict]]:
        """Sends messages. What a catalog says is taken from answers, or else added to them."""
        members, self.opening = self.opening + members, ""
        try:
            while True:
                reply = self.process.exchange(f'"conversation":{self.id},{members}')
                if "error" in reply:
                    raise GuardError(reply["error"])
                if "lookup" not in reply:
                    self.known_calls = reply.get("known_calls", 0)
                    self.must_resend = "resend" in reply
                    return [verdict_of(sent) for sent in reply["verdicts"]]
                if (key := encode(reply["lookup"])) not in answers:
                    answers[key] = yield reply["lookup"]["catalog"], reply["lookup"]["entry"]
                members = answers[key]
        except BaseException:
            self.close()  # it may have taken some of the messages
            raise


class Guard:
    """Judges calls by a suite's contract before they run. Threads and tasks may share one.

    catalogs maps a catalog's name to a function, plain or async, that says whether an entry is in
    it. timeout, in seconds, bounds each wait for the co-process and for an async catalog.
    log names a file that gets a redacted line for each reply with calls, which `check` reads.
    """

    def __init__(
        self,
        suite: "str | os.PathLike[str]",
        *,
        catalogs: Mapping[str, Catalog] | None = None,
        timeout: float = 30,
        log: "str | os.PathLike[str] | None" = None,
    ) -> None:
        self._catalogs, self._timeout = dict(catalogs or {}), timeout
        self._arguments = [f"--suite={os.fspath(suite)}", *(f"--live={c}" for c in self._catalogs)]
        self._arguments += [] if log is None else [f"--log={os.fspath(log)}"]
        self._folder = str(Path.cwd())
        self._locks: dict[int, threading.Lock] = {}
        # How many calls each id has had, so that a new co-process knows what it has lost.
        self._known_calls: OrderedDict[str, int] = OrderedDict()
        self._process = Process(self._arguments, self._folder, timeout)
        if rules := self._process.needs["unchecked"]:
            logger.warning("%s: unchecked, since a guard judges calls only", ", ".join(rules))

    def check(
        self, messages: object, *, tools: Iterable[object] = (), conversation_id: str | None = None
    ) -> list[Verdict]:
        """Returns the verdicts on the calls in the last assistant message.

        With a conversation_id, what earlier checks of it showed still counts after it is trimmed.
        """
        return run(self._once(messages, tools, conversation_id), self._catalogs, self._timeout)

    async def acheck(
        self, messages: object, *, tools: Iterable[object] = (), conversation_id: str | None = None
    ) -> list[Verdict]:
        """Is `check`, with async catalogs awaited in the caller's loop."""
        steps = self._once(messages, tools, conversation_id)
        return await arun(steps, self._catalogs, self._timeout)

    def conversation(self, *, tools: Iterable[object] = ()) -> "Conversation":
        """Starts a conversation, in which a call costs the same late as early."""
        return Conversation(self, tools)

    def close(self) -> None:
        """Ends the co-process. A later check starts it again."""
        self._process.stop()

    def __enter__(self) -> "Guard":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _running(self) -> Process:
        if not self._process.usable():
            # A lock for each process id, since a fork may copy one that is held.
            with self._locks.setdefault(os.getpid(), threading.Lock()):
                if not self._process.usable():
                    self._process = Process(self._arguments, self._folder, self._timeout)
        return self._process

    def _once(
        self, messages: object, tools: Iterable[object], conversation_id: str | None
    ) -> Steps[list[Verdict]]:
        key = "" if conversation_id is None else str(conversation_id)
        session = self._open(key, tools=list(tools))
        verdicts = yield from session.judge(messages_member(messages), {})
        self._note_calls(key, session.known_calls)
        return verdicts

    def _open(self, key: str, **opening: object) -> _Session:
        known = self._known_calls.get(key, 0)
        return _Session(self._running(), once=True, id=key, known_calls=known, **opening)

    def _note_calls(self, key: str, count: int) -> None:
        if count > self._known_calls.get(key, 0):
            self._known_calls.pop(key, None)
            self._known_calls[key] = count
        if len(self._known_calls) > _IDS_KEPT:
            self._known_calls.popitem(last=False)


class Conversation:
    """A conversation that grows. Messages are taken in the order in which they were given."""

    def __init__(self, guard: Guard, tools: Iterable[object]) -> None:
        self._guard, self._tools = guard, list(tools)
        # With what the catalogs said then, so that a restart comes to the same verdicts.
        self._added: list[tuple[str, dict[str, str]]] = []
        self._session: _Session | None = None
        self._lock = threading.Lock()
        self._latest: Future[None] = Future()
        self._latest.set_result(None)

    def add(self, messages: object) -> list[Verdict]:
        """Adds messages, and returns their calls' verdicts. If it raises, none was added."""
        guard = self._guard
        with self._queue() as ahead:
            if not ahead.done() and wait([ahead], guard._timeout).not_done:
                raise GuardError("an earlier `add` has not returned; in async code, use `aadd`")
            return run(self._add(messages), guard._catalogs, guard._timeout)

    async def aadd(self, messages: object) -> list[Verdict]:
        """Is `add`, with async catalogs awaited in the caller's loop."""
        with self._queue() as ahead:
            if not ahead.done():
                await asyncio.wrap_future(ahead)
            count = len(self._added)
            try:
                return await arun(self._add(messages), self._guard._catalogs, self._guard._timeout)
            except asyncio.CancelledError:  # the step that was under way may have added them
                del self._added[count:]
                self.close()
                raise

    def close(self) -> None:
        """Frees what the co-process holds of it, without waiting for the garbage collector."""
        if self._session:
            self._session.close()

    def __enter__(self) -> "Conversation":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _queue(self) -> Iterator["Future[None]"]:
        """Takes a place in a queue that threads and tasks share, and gives the one ahead."""
        own: Future[None] = Future()
        own.set_running_or_notify_cancel()
        with self._lock:
            ahead, self._latest = self._latest, own
        try:
            yield ahead
        finally:
            ahead.add_done_callback(lambda _: own.set_result(None))

    def _add(self, messages: object) -> Steps[list[Verdict]]:
        members = messages_member(messages)
        process, session = self._guard._running(), self._session
        if not (session and session.process is process and session.close.alive):
            session = _Session(process, tools=self._tools)
            for earlier, said in self._added:
                yield from session.judge(f'"unlogged":true,{earlier}', said)
            self._session = session
        answers: dict[str, str] = {}
        verdicts = yield from session.judge(members, answers)
        self._added.append((members, answers))
        return verdicts
