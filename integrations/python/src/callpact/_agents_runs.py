"""Follows the runs of the OpenAI Agents SDK, across handoffs and the state that a server keeps."""

import functools
import weakref
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple

from agents import ModelResponse, RunContextWrapper, TResponseInputItem
from agents.run_internal.oai_conversation import OpenAIServerConversationTracker as Tracker
from agents.tool_context import ToolContext

from ._guard import Guard
from ._thread import Recent, Shown, Thread


@dataclass
class _Stateful:
    """The ids that the next request goes on from. It counts for the first run that reads it."""

    conversation: str | None
    previous: str | None
    reader: int | None = None


_stateful: ContextVar[_Stateful | None] = ContextVar("callpact_stateful", default=None)


@functools.cache
def _watch_server_state() -> None:
    """No hook is told of `previous_response_id` or `conversation_id`, so they are read here."""
    prepare = Tracker.prepare_input

    @functools.wraps(prepare)
    def noting(tracker: Tracker, *arguments: Any, **options: Any) -> list[TResponseInputItem]:  # noqa: ANN401
        _stateful.set(_Stateful(tracker.conversation_id, tracker.previous_response_id))
        return prepare(tracker, *arguments, **options)

    Tracker.prepare_input = noting  # type: ignore[method-assign, assignment]


class Reply(NamedTuple):
    """Where a call stands: its conversation, and that up to the end of its reply."""

    thread: Thread
    shown: Shown


@dataclass
class _Run:
    thread: Thread
    is_stateful: bool = False


class Runs:
    """All the agents under one guard share this, so that history survives a handoff."""

    def __init__(self, guard: Guard) -> None:
        _watch_server_state()
        self._guard = weakref.ref(guard)
        self._runs: weakref.WeakKeyDictionary[RunContextWrapper[Any], _Run]
        self._runs = weakref.WeakKeyDictionary()
        self._kept: Recent[Thread] = Recent()
        # By the identity of a call in a reply, and for as long as that lives.
        self._calls: dict[int, tuple[tuple[str, str, object], Reply]] = {}

    def asks(
        self, context: RunContextWrapper[Any], system: str, items: list[TResponseInputItem]
    ) -> None:
        guard, run, ids = self._guard(), self._runs.get(context), _stateful.get()
        assert guard
        if ids and ids.reader not in (None, id(context)):  # an agent that runs as a tool of that
            ids = None
        if ids:
            ids.reader = id(context)
        if run is None:
            thread = self._resumed(guard, ids) if ids else Thread(guard)
            run = self._runs[context] = _Run(thread)
        run.is_stateful = bool(ids and (ids.conversation or ids.previous))
        earlier = run.thread.latest.messages if run.is_stateful else []
        run.thread.see(Shown([*earlier, *items], system))

    def _resumed(self, guard: Guard, ids: _Stateful) -> Thread:
        if ids.conversation:
            return self._kept.keep(ids.conversation, Thread(guard, ids.conversation))
        if not ids.previous:
            return Thread(guard)
        if (thread := self._kept.get(ids.previous)) is None:
            thread = Thread(guard)
            thread.had_calls(_UNKNOWN)
        return thread

    def answered(self, context: RunContextWrapper[Any], response: ModelResponse) -> None:
        run = self._runs[context]
        latest = run.thread.latest
        shown = Shown([*latest.messages, *response.to_input_items()], latest.system)
        run.thread.see(shown)
        if response.response_id:
            self._kept.keep(response.response_id, run.thread)
        for item in response.output:
            if item.type == "function_call" or item.type == "custom_tool_call":
                marks = item.call_id, item.name, context.turn_input
                self._calls[id(item)] = marks, Reply(run.thread, shown)
                weakref.finalize(item, self._calls.pop, id(item), None)

    def reply_with(self, context: ToolContext[Any]) -> Reply | None:
        if known := self._calls.get(id(context.tool_call)):
            return known[1]
        # A run that paused for approval goes on with a copy of the call.
        marks = context.tool_call_id, context.tool_name, context.turn_input
        alike = [reply for known, reply in self._calls.copy().values() if known == marks]
        return alike[0] if len(alike) == 1 else None

    def handoff_in(self, context: RunContextWrapper[Any], name: str) -> tuple[str, Reply | None]:
        """Returns the id of a handoff's call, which its hook is not given, and its reply."""
        run = self._runs.get(context)
        for (call_id, called, turn_input), reply in reversed(self._calls.copy().values()):
            is_own = run.thread is reply.thread if run else turn_input == context.turn_input
            if called == name and is_own:
                return call_id, reply
        return "", None


# More calls than any messages could show, for a past of which nothing is known.
_UNKNOWN = 1_000_000_000
